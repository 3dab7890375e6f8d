import { Project, succeeded } from "../helpers/project";
import { cluster, simulatedProvider } from "./stacks";

const master = { count: 3 };
const other = cluster({ name: "other" });

describe("the gate, on a deployed cluster", () => {
  const project = new Project(cluster({ master }) + other);
  const resources = () =>
    JSON.parse(project.stateText()).resources.filter(({ mode }: { mode: string }) => mode === "managed");

  beforeAll(async () => void succeeded(await project.apply()));
  afterAll(() => project.remove());

  test.each([
    ["provider", { provider: simulatedProvider() }, 'provider cannot change from "mock" to "ours"'],
    ["name", { name: "renamed" }, 'cluster "demo" is deployed and is no longer in the code'],
    ["node range", { network: { nodeCidr: "10.1.0.0/16" } }, 'nodeCidr cannot change from "10.0.0.0/16"'],
    ["pod range", { network: { podCidr: "10.200.0.0/16" } }, 'podCidr cannot change from "10.244.0.0/16"'],
    ["service range", { network: { serviceCidr: "10.32.0.0/16" } }, 'serviceCidr cannot change from "10.96.0.0/12"'],
    ["pod network", { network: { podNetwork: "none" } }, 'podNetwork cannot change from "routed" to "none"'],
    ["version, by two minors", { version: "1.36.0" }, 'kubernetesVersion cannot skip from "1.34.3" to "1.36.0"'],
    ["version, downwards", { version: "1.33.4" }, "kubernetesVersion cannot go back"],
    [
      "generation of two masters",
      { master: { ...master, generations: { "demo-master-2": 1, "demo-master-3": 1 } } },
      "demo-master-2, demo-master-3 would be replaced at once",
    ],
  ])("refuses a changed %s and touches nothing", async (_what, edit, message) => {
    const before = resources();
    const { code, text } = await project.define(cluster({ master, ...edit }) + other).apply();
    expect(text).toContain(message);
    expect(code).toBe(1);
    expect(resources()).toEqual(before);
  });

  test("refuses a removed cluster until the targeted destroy that it names has run", async () => {
    const { text } = await project.define(cluster({ master })).apply();
    const target = /destroy (-target=[\w.]+)/.exec(text)?.[1] ?? "";
    expect(target).toBe("-target=terraform_data.kubeup_other_uid");

    succeeded(await project.define(cluster({ master }) + other).apply("-destroy", target));
    succeeded(await project.define(cluster({ master })).apply());
    expect(resources().filter(({ name }: { name: string }) => name.includes("other"))).toEqual([]);
    expect(project.state().isFounded("demo")).toBe(true);
  });

  test("refuses a destroy that would skip the deployed provider's destroy steps", async () => {
    const { text } = await project.define(cluster({ master, provider: simulatedProvider() })).apply("-destroy");
    expect(text).toContain("provider cannot change");
    expect(project.state().isFounded("demo")).toBe(true);
  });

  test("lets a destroy through although the code holds an edit that it refuses", async () => {
    succeeded(await project.define(cluster({ version: "1.36.0" })).destroy());
    expect(resources()).toEqual([]);
  });
});

describe("the gate, before the first deploy", () => {
  let project: Project;
  beforeEach(() => void (project = new Project()));
  afterEach(() => project.remove());

  test("checks a value that was a token at synth", async () => {
    project.define(`const version = new cdktf.TerraformVariable(stack, "release", { default: "1.20.0" }).stringValue;
      ${cluster({ version: '" + version + "' })}`);
    expect((await project.apply()).text).toMatch(/refuses this change: - cluster "demo": .*1\.20\.0/);
    expect(project.state().clusters()).toEqual([]);
  });

  test("fails when it cannot read the state", async () => {
    await project.define(cluster()).synth();
    project.env.TF_CLI_ARGS_state_pull = "-no-such-flag";
    expect((await project.apply()).text).toContain("Cannot read the state");
    expect(project.state().clusters()).toEqual([]);
  });
});
