import { CLOUDS } from "../helpers/addons";
import { Project, succeeded } from "../helpers/project";
import { scratchFolder } from "../helpers/scratch";
import { startApiServer } from "./api-server/server";

/** A cluster on each cloud's facts, with no machines. */
const project = new Project(`
  const variable = (name, value) => new cdktf.TerraformVariable(stack, name, { default: value });
  const mtu = variable("mtu", 1500).numberValue;
  const kubernetesVersion = variable("release", "v1.35.2").stringValue;
  const machine = (name) => ({ name, id: name, address: "10.0.0.4", ssh: { host: "none.invalid" } });
  for (const [name, facts] of Object.entries(${JSON.stringify(CLOUDS)})) {
    const scope = new Construct(stack, name);
    const infrastructure = { cloud: { ...facts, mtu }, addPool: (_scope, pool) => pool.machineNames.map(machine) };
    const provider = new ProviderSelector(scope, "provider", {
      provider: { name: "ours", machines: "simulated", createInfrastructure: () => infrastructure },
    });
    const network = new Network(scope, "network", { provider, podNetwork: "calico" });
    new Master(scope, "master", { cluster: new Cluster(scope, name, { network, kubernetesVersion }) });
  }`);

beforeAll(async () => succeeded(await project.apply()));
afterAll(() => project.remove());

/** As Terraform hands them to the engine. */
function releasesOn(cloud: string) {
  const { resources } = JSON.parse(project.stateText());
  return resources.find(({ name }) => name === `kubeup_${cloud}_spec`).instances[0].attributes.input.value.releases;
}

test("Terraform picks the add-ons' versions when kubernetesVersion is a variable", () => {
  expect(releasesOn("aws")).toMatchObject({
    "aws-cloud-controller-manager": { chart: { values: { image: { tag: "v1.35.0" } } } },
    calico: { chart: { version: "v3.32.1" } },
  });
});

test("Terraform works out the pods' MTU when the network's is a variable", () => {
  expect(releasesOn("gce").calico.chart.values.installation.calicoNetwork.mtu).toBe(1450);
});

describe("a real API server", () => {
  let server: Awaited<ReturnType<typeof startApiServer>>;
  beforeAll(async () => (server = await startApiServer(scratchFolder())));
  afterAll(() => server?.stop());

  const apply = (items: object[], ...flags: string[]) =>
    server.kubectl(
      ["apply", "--server-side", "--validate=strict", "--warnings-as-errors", "--filename=-", ...flags],
      JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    );
  const objectsOf = (cloud, release) => releasesOn(cloud)[release].manifest.objects;

  test.each([
    ["aws", "aws-disk-driver"],
    ["gce", "gce-disk-driver"],
    ["gce", "gce-cloud-controller-manager"],
  ])("accepts, on %s, every object of %s", async (cloud, release) => {
    const objects = objectsOf(cloud, release);
    const { code, stdout, stderr } = await apply(objects, "--dry-run=server");
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout.match(/server dry run/g)).toHaveLength(objects.length);
  });

  test("would refuse a misspelt field", async () => {
    const [driver] = objectsOf("aws", "aws-disk-driver");
    const { stderr } = await apply([{ ...driver, spec: { attachRequire: true } }], "--dry-run=server");
    expect(stderr).toContain("attachRequire");
  });

  test("lets the disk driver's controller make volumes, and not its half on every node", async () => {
    expect((await apply(objectsOf("gce", "gce-disk-driver"))).code).toBe(0);
    const mayCreate = async (account: string) => {
      const as = `--as=system:serviceaccount:kube-system:${account}`;
      return (await server.kubectl(["auth", "can-i", "create", "persistentvolumes", as])).stdout.trim();
    };
    expect([await mayCreate("gce-disk-controller"), await mayCreate("gce-disk-node")]).toEqual(["yes", "no"]);
  });
});
