// `kubeup up` and `down` on the mock provider, in turn with cdktf.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { EXIT_CODES } from "../../lib/support/errors";
import { configMap } from "../helpers/objects";
import { Project, succeeded } from "../helpers/project";

const project = new Project();

const define = (web: object, cluster: object = {}, more = "") =>
  project.define(`
    const provider = new ProviderSelector(stack, "provider", { name: "mock" });
    const cluster = new Cluster(stack, "demo", { provider, kubernetesVersion: "1.34.3", ...${JSON.stringify(cluster)} });
    new Master(stack, "master", { cluster });
    new Minions(stack, "web", { cluster, ...${JSON.stringify(web)} });
    ${more}`);
const up = async () => succeeded(await project.kubeup("up", "--yes")).stdout.replace(/Deployed in \d+ s.\n/, "");

afterAll(() => project.remove());

test("with nobody to ask it shows the plan and makes nothing", async () => {
  expect(await define({ count: 2 }).kubeup("up")).toMatchObject({
    code: EXIT_CODES.refused,
    stdout: "Cluster demo:\n  - creates it on mock: 1 master and 2 minions, on 1.34.3\n",
    stderr: expect.stringContaining("add --yes"),
  });
  expect(succeeded(await project.kubeup("down")).stdout).toBe("The state of the stack test holds nothing.\n");
});

test("what it has deployed, cdktf finds deployed, and the other way round", async () => {
  await up();
  expect(await project.plannedChanges()).toEqual([]);
  succeeded(await define({ count: 3 }).deploy());
  expect(await up()).toBe("Nothing to change.\n");
});

test("the plan is in the words of kubeup diff, and has the user's own resources", async () => {
  define(
    { count: 2, generations: { "web-1": 1 } },
    { components: { scheduler: { flags: { v: 3 } } } },
    'new cdktf.DataResource(stack, "own");',
  );
  const plan = await up();
  expect(plan).toContain("destructive: drains and removes 1 minion: demo-web-3");
  expect(plan).toContain("destructive: drains and replaces 1 minion: demo-web-1");
  expect(plan).toContain("restarts the scheduler on 1 master");
  expect(plan).toContain("creates terraform_data.own");
  expect(plan).not.toContain("API server");
});

test("it names the objects that go, and the machines that stay as they were made", async () => {
  const shop = (...objects) => `new Manifest(stack, "shop", { cluster, objects: ${JSON.stringify(objects)} });`;
  const web = { count: 2, generations: { "web-1": 1 } };
  define(web, {}, shop(configMap("a"), configMap("b"), configMap("c")));
  await up();
  define({ ...web, cpus: 4 }, {}, shop(configMap("a"), configMap("b")));
  expect(await up()).toMatch(
    /destructive: deletes ConfigMap default\/c\n[^]*demo-web-1: cpus is the default and the code says 4/,
  );

  succeeded(await define(web, {}, shop(configMap("a"), configMap("d"))).apply());
  define(web, {}, shop(configMap("a")));
  expect(await up()).toContain("destructive: deletes whatever objects have left shop");
});

test.each([
  ["a mistake at synth", () => define({ count: -1 }), "up", EXIT_CODES.input, /count -1/],
  [
    "an unsafe edit",
    () => define({ count: 2 }, { kubernetesVersion: "1.36.0" }),
    "up",
    EXIT_CODES.refused,
    /^cdktf-kubeup refuses/,
  ],
  [
    "a protected cluster",
    () => define({ count: 2 }, { deletionProtection: true }),
    "down",
    EXIT_CODES.refused,
    /deletionProtection is on/,
  ],
  [
    "a variable without a value",
    () => define({ count: 2 }, {}, 'new cdktf.TerraformVariable(stack, "region", {});'),
    "up",
    EXIT_CODES.refused,
    /variable "region" is not set/,
  ],
])("%s is told with its cause", async (_fault, edit, verb, code, cause) => {
  const before = project.stateText();
  expect(await edit().kubeup(verb, "--yes")).toMatchObject({ code, stderr: expect.stringMatching(cause) });
  expect(project.stateText()).toBe(before);
});

test("it initialises Terraform again when that has become necessary", async () => {
  rmSync(join(project.stackDirectory, ".terraform", "providers"), { recursive: true });
  define({ count: 3 });
  expect(await up()).toContain("Cluster demo:");
  expect(await up()).toBe("Nothing to change.\n");
});

test("down asks, and then leaves an empty state", async () => {
  expect(await define({ count: 2 }).kubeup("down")).toMatchObject({
    code: EXIT_CODES.refused,
    stdout: expect.stringContaining("destroys it"),
  });
  expect(project.state().clusters()).toEqual(["demo"]);
  succeeded(await project.kubeup("down", "--yes"));
  expect(project.state().entries()).toEqual([]);
});
