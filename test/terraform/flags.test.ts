import { Project, type Result, succeeded } from "../helpers/project";
import { cluster } from "./stacks";

const project = new Project();
const define = (pools: Record<string, object> = { web: { count: 2 } }) =>
  project.define(cluster({ master: { count: 3 }, pools }));
const piece = (name: string) => `terraform_data.kubeup_demo_${name}`;
const machine = (node: string) => `${piece("machine")}["demo-${node}"]`;
const resources = () => project.state().entries();

async function expectRefusal(attempt: () => Promise<Result>, message: string) {
  const before = resources().map(({ address, ids }) => [address, ids]);
  const { code, text } = await attempt();
  expect(text).toContain(message);
  expect(code).toBe(1);
  expect(resources().map(({ address, ids }) => [address, ids])).toEqual(before);
}

afterAll(() => project.remove());

test("a -target of the spec makes the machines on mock, as on the real providers", async () => {
  succeeded(await define().apply(`-target=${piece("spec")}`));
  expect(resources().map(({ address }) => address)).toContain(machine("web-2"));
});

test("the stack's last cluster cannot leave the code, even before it is founded", () =>
  expectRefusal(() => project.define("").apply(), "Provider configuration not present"));

describe("on a founded cluster", () => {
  beforeAll(async () => void succeeded(await define().apply()));
  const replacing = (...nodes: string[]) => nodes.map((node) => `-replace=${machine(node)}`);

  test.each([
    [replacing("master-1", "master-2", "master-3"), "every master (demo-master-1, demo-master-2, demo-master-3)"],
    [replacing("master-1", "master-2"), "would be replaced at once"],
    [replacing("web-1", "web-2"), "demo-web-1, demo-web-2 would be drained with no other minion"],
    [[...replacing("web-1"), `-target=${machine("web-1")}`], "demo-web-1 would go with no drain"],
    [[`-replace=${piece("uid")}`], "would destroy the cluster"],
    [[`-replace=${piece("teardown")}`], "would destroy the cluster"],
    [["-destroy", `-target=${machine("web-1")}`], "would tear down a part of the cluster"],
  ])("%j is refused", (flags, message) => expectRefusal(() => define().apply(...flags), message));

  test.each([
    ["swapping pools by count", { web: { count: 0 }, front: { count: 2 } }],
    ["raising every minion's generation", { web: { count: 2, generations: { "demo-web-1": 1, "demo-web-2": 1 } } }],
  ])("%s is refused", (_edit, pools) => expectRefusal(() => define(pools).apply(), "no other minion to take the pods"));

  test("a replaced machine leaves the cluster before it is destroyed, and no other does", async () => {
    const { text } = succeeded(await define().apply(...replacing("master-2")));
    expect(text.match(/demo-\S+ leaves the cluster|kubeup_demo_machine\S+ Destroying|Applied demo/g)).toEqual([
      "demo-master-2 leaves the cluster",
      'kubeup_demo_machine["demo-master-2"]: Destroying',
      "Applied demo",
    ]);
    expect(await project.plannedChanges()).toEqual([]);
  });

  test("two tainted masters are refused, and one is replaced", async () => {
    for (const node of ["master-1", "master-3"]) succeeded(await project.terraform("taint", machine(node)));
    await expectRefusal(() => project.apply(), "would be replaced at once");
    succeeded(await project.terraform("untaint", machine("master-3")));
    expect(succeeded(await project.apply()).text).toContain("demo-master-1 leaves the cluster");
  });

  test("a tainted member is refused", async () => {
    const member = `${piece("member")}["demo-web-1"]`;
    succeeded(await project.terraform("taint", member));
    await expectRefusal(() => project.apply(), "a tainted member is not drained");
    succeeded(await project.terraform("untaint", member));
  });

  test("a machine is not replaced under a createBeforeDestroy that a user's resource hands down", async () => {
    const mine = `new cdktf.DataResource(stack, "mine", {
      dependsOn: [stack.node.findChild("demo").ready], lifecycle: { createBeforeDestroy: true },
    });`;
    project.define(cluster({ master: { count: 3 }, pools: { web: { count: 2 } } }) + mine);
    await expectRefusal(() => project.apply(...replacing("web-1")), "since terraform_data.mine depends on the cluster");
    await define().synth();
  });

  test("a destroy of one machine that skips the gate stops before any member or machine goes", async () => {
    const { text } = await project.apply("-destroy", "-refresh=false", `-target=${machine("web-1")}`);
    expect(text).toContain("No machine was touched");
    expect(resources().filter(({ key }) => key === "demo-web-1")).toHaveLength(2);
    succeeded(await project.apply());
  });

  test("code that asks for no minion may drain them all", async () => {
    expect(succeeded(await define({ web: { count: 0 } }).apply()).text).toContain("demo-web-2 leaves the cluster");
  });
});

test("a team's own machine that an attribute forces anew first leaves the cluster", async () => {
  const own = new Project();
  const withImage = (image: string) =>
    own.define(
      cluster({
        pools: { web: {}, db: {} },
        provider: `{
          name: "ours",
          machines: "simulated",
          createInfrastructure: (_scope, { uid }) => ({
            addPool(_pool, { name, machineNames }) {
              const triggersReplace = { uid, image: name === "web" ? "${image}" : "" };
              const { id } = new cdktf.DataResource(stack, "vm-" + name, { triggersReplace });
              return [{ name: machineNames[0], id, address: "10.0.0." + name.length, ssh: { host: "none.invalid" } }];
            },
          }),
        }`,
      }),
    );
  try {
    succeeded(await withImage("old").apply());
    const { text } = succeeded(await withImage("new").apply());
    expect(text.match(/demo-\S+ leaves|vm-\w+: Destroying/g)).toEqual(["demo-web-1 leaves", "vm-web: Destroying"]);
  } finally {
    own.remove();
  }
});
