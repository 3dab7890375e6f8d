// Three masters that enforce the `restricted` pod security level. The tests share the cluster and run in order.
import { existsSync, readdirSync } from "node:fs";
import { EXIT_CODES } from "../../lib/support/errors";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { configMap, deployment } from "../helpers/objects";
import { succeeded } from "../helpers/project";
import { watchApi } from "../helpers/watchers";

const project = new LiveProject("hard");
const MASTERS = ["master-1", "master-2", "master-3"];
const MIB = 1024 ** 2;
const ADMISSION = {
  apiVersion: "apiserver.config.k8s.io/v1",
  kind: "AdmissionConfiguration",
  plugins: [
    {
      name: "PodSecurity",
      configuration: {
        apiVersion: "pod-security.admission.config.k8s.io/v1",
        kind: "PodSecurityConfiguration",
        defaults: { enforce: "restricted" },
      },
    },
  ],
};

const code = { quota: 24 * MIB, web: { count: 1 } as object };

function edit(changes = {}) {
  Object.assign(code, changes);
  const components = {
    apiServer: { flags: { "admission-control-config-file": "/etc/admission/config.json" } },
    etcd: { flags: { "quota-backend-bytes": code.quota } },
  };
  return project.define(`
    const cluster = new Cluster(stack, "hard", { components: ${JSON.stringify(components)}, kubernetesVersion: "${VERSION}" });
    new Master(stack, "master", { cluster, count: 3 });
    new Minions(stack, "web", { cluster, ...${JSON.stringify(code.web)} });
    const content = ${JSON.stringify(JSON.stringify(ADMISSION))};
    new NodeFile(stack, "admission", { cluster, path: "/etc/admission/config.json", content });
    new Manifest(stack, "app", { cluster, objects: [${JSON.stringify(deployment("app", { replicas: 2 }))}] });`);
}

/** Resolves once a run that starts after this call has logged these words. */
function logged(words: string) {
  const runs = () => readdirSync(project.path(".kubeup/hard/runs"));
  const earlier = runs();
  return eventually(300, async () => {
    const logs = runs()
      .filter((run) => !earlier.includes(run))
      .map((run) => `.kubeup/hard/runs/${run}/run.log`);
    expect(
      logs
        .filter((log) => existsSync(project.path(log)))
        .map((log) => project.read(log))
        .join(),
    ).toContain(words);
  });
}

beforeAll(async () => void succeeded(await edit().apply()));
afterAll(() => project.cleanUp());

it("is founded with pods that answer, and refuses a pod below that level", async () => {
  expect(await project.readyNodes()).toHaveLength(4);
  await expect(project.kubectl("run", "root", "--image=none")).rejects.toThrow('violates PodSecurity "restricted');
});

describe("a state that does not describe the cluster", () => {
  const STATE = "terraform.test.tfstate";

  it("is refused when it lacks a node, and that node's machine stays", async () => {
    const older = project.stateText();
    succeeded(await edit({ web: { count: 2 } }).apply());
    const newest = project.stateText();
    await project.onNode("web-2", "echo precious >/srv/file");

    project.write(STATE, older);
    const results = [await project.kubeup("apply"), await project.apply()];
    project.write(STATE, newest);

    for (const { text } of results) expect(text).toContain("the state is older than the cluster");
    expect(await project.onNode("web-2", "cat /srv/file")).toBe("precious");
    expect([...(await project.plannedSteps()), ...(await project.plannedChanges())]).toEqual([]);
  });

  it("is refused when its stack was renamed, and the cluster can still be backed up", async () => {
    project.write("main.js", project.read("main.js").replace('"test"', '"renamed"'));
    succeeded(await project.run("node", ["main.js"]));
    const terraform = (...args) => project.run("terraform", args, project.path("cdktf.out/stacks/renamed"));
    succeeded(await terraform("init", "-input=false"));
    const { text } = await terraform("plan", "-no-color");
    await edit().synth();

    expect(text).toContain('If the stack was renamed from "test"');
    succeeded(await project.kubeup("backup", "--spec=.kubeup/hard/deployed/default/test.json", "saved.tar.gz"));
  });
});

describe("on three masters, with the API answering", () => {
  it.each([
    ["certs renew", [["certs", "renew"]]],
    ["reboot", [["reboot", "--nodes=masters"]]],
    ["reset and apply", [["reset", "--yes", "--nodes=master-1"], ["apply"]]],
  ])("%s", async (verb, commands) => {
    const stop = watchApi(project);
    for (const args of commands) succeeded(await project.kubeup(...args));
    const seconds = await stop();
    console.log(`${verb}: the longest gap in the API's answers was ${seconds} s.`);
    expect(seconds).toBeLessThan(15);
    succeeded(await project.kubeup("status"));
  });
});

it("raises the quota of an etcd that is full of current data, one member at a time", async () => {
  for (let count = 0, error = ""; !error.includes("database space exceeded"); count++) {
    expect(count).toBeLessThan(100);
    error = await project.send(configMap(`ballast-${count}`, { text: "x".repeat(900_000) })).then(() => "", String);
  }
  const stop = watchApi(project);
  const { text } = succeeded(await edit({ quota: 128 * MIB }).apply());

  expect(text).toContain("clear its alarm: done");
  expect(await stop()).toBeLessThan(15);
  await project.send(configMap("writable"));
  expect(await project.plannedSteps()).toEqual([]);
});

it("stops a run that loses its lock, and finishes it the next time", async () => {
  const moment = logged("Check the machines: done");
  const run = project.kubeup("apply", "--restart-services", "--nodes=web-1,web-2", "--parallel=1");
  await moment;
  const holders = "find /proc/[0-9]*/fd/8 -lname /run/kubeup.lock 2>/dev/null | cut -d/ -f3";
  await Promise.all(MASTERS.map((node) => project.onNode(node, `kill -KILL $(${holders}) || true`)));

  expect(await run).toMatchObject({
    code: EXIT_CODES.unreachable,
    text: expect.stringContaining("held the cluster's lock"),
  });
  expect(succeeded(await project.kubeup("apply")).text).toContain("Smoke test passed");
});

it("replaces a node that freezes during its drain", async () => {
  const slow = deployment("slow");
  Object.assign(slow.spec.template.spec, {
    terminationGracePeriodSeconds: 30,
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: ["hard-web-2"] }] }],
        },
      },
    },
  });
  await project.send(slow);
  await project.kubectl("rollout", "status", "deployment/slow", "--timeout=120s");

  const moment = logged("Drain hard-web-2");
  const deploy = edit({ web: { count: 2, generations: { "hard-web-2": 1 } } }).apply();
  await moment;
  await project.engine("pause", project.container("web-2"));

  expect(succeeded(await deploy).text).toContain("Smoke test passed");
  expect(await project.readyNodes()).toHaveLength(5);
});
