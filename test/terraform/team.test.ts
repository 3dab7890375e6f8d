// The examples in stacks/team, with OpenTofu in Terraform's place.
import { join } from "node:path";
import { Project, succeeded } from "../helpers/project";
import { TOFU } from "./opentofu";

process.env.TERRAFORM_BINARY_NAME = TOFU;

/** An app whose stack is an example's. The names that the examples export are in scope. */
function example(source: string) {
  const files = ["platform-cluster", "two-clusters", "rack-provider"];
  const paths = files.map((file) => join(__dirname, "..", "..", "stacks", "team", `${file}.ts`));
  return `require(${JSON.stringify(require.resolve("tsx/cjs"))});
    Object.assign(globalThis, require("cdktf-kubeup"), ...${JSON.stringify(paths)}.map((path) => require(path)));
    const app = new (require("cdktf").App)({ context: { "kubeup:provider": "mock" } });
    ${source}
    app.synth();`;
}

describe("two clusters in one stack", () => {
  const project = new Project();
  const define = () => project.write("main.js", example('new TwoClustersStack(app, "test");'));
  const withBareStaging = (podCidr: string) =>
    example(`const stack = new (require("cdktf").TerraformStack)(app, "test");
      const provider = new ProviderSelector(stack, "provider");
      new PlatformCluster(stack, "moved", { provider, name: "prod", production: true }).cluster.caCertificate;
      const network = new Network(stack, "network", { provider, podCidr: "${podCidr}" });
      const cluster = new Cluster(stack, "staging", { network, kubernetesVersion: "1.34.3" });
      new Master(stack, "master", { cluster });
      new Minions(stack, "web", { cluster, labels: { tier: "web" } });`);
  afterAll(() => project.remove());

  test("are deployed by cdktf", async () => {
    define();
    const { text } = succeeded(await project.deploy());
    expect(text).toContain("OpenTofu");
    expect(text).toContain("Applied staging on 2 simulated machines.");
    expect(text).toContain("Applied prod on 5 simulated machines.");
    expect(project.outputs().api).toEqual({ url: project.outputs().prod_api_endpoint, ca: "" });
  });

  test("plan nothing when one of them is written without the team's construct", async () => {
    project.write("main.js", withBareStaging("10.32.0.0/16"));
    expect(await project.plannedChanges()).toEqual([]);
  });

  test("are guarded by the gate", async () => {
    project.write("main.js", withBareStaging("10.33.0.0/16"));
    expect((await project.apply()).text).toContain('podCidr cannot change from "10.32.0.0/16"');
  });

  test("are destroyed without draining a node", async () => {
    define();
    expect(succeeded(await project.apply("-destroy")).text.match(/goes with its cluster/g)).toHaveLength(7);
  });
});

test("a third party's provider has its resources planned with the cluster's", async () => {
  const project = new Project();
  project.write("main.js", example('new RackStack(app, "test");'));
  expect(await project.plannedChanges().finally(() => project.remove())).toEqual(
    expect.arrayContaining([
      "create terraform_data.rack_lab-web-1",
      'create terraform_data.kubeup_lab_member["lab-web-1"]',
    ]),
  );
});
