import { readdirSync, statSync } from "node:fs";
import { SMOKE_IMAGE } from "../../lib/spec/bundle";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";
import { watchApi, watchService } from "../helpers/watchers";

// The tests share one cluster and run in order.
const project = new LiveProject("ha");
const NODES = ["batch-1", "master-1", "master-2", "master-3", "middle-1", "web-1"];
const named = (nodes) => nodes.map((node) => `ha-${node}`);

let engineBefore;
let printed = "";

/** The code as it stands. Each test edits it. */
const code = {
  kubernetesVersion: "v1.33.4",
  drainTimeoutSeconds: 300,
  master: { count: 3 },
  pools: ["batch", "middle", "web"],
  web: { labels: { tier: "web", "node-role.kubernetes.io/edge": "" } },
};

function edit({ master = {}, web = {}, ...others } = {}) {
  Object.assign(code, others, { master: { ...code.master, ...master }, web: { ...code.web, ...web } });
  const pool = (name) => `new Minions(stack, "${name}", { cluster, ...${JSON.stringify(code[name])} });`;
  return project.define(`
    const network = new Network(stack, "network", { serviceCidr: "10.200.0.0/20" });
    const upgrade = { maxParallel: 2, drainTimeoutSeconds: ${code.drainTimeoutSeconds} };
    const cluster = new Cluster(stack, "ha", { network, upgrade, kubernetesVersion: "${code.kubernetesVersion}" });
    new Master(stack, "master", { cluster, ...${JSON.stringify(code.master)} });
    ${code.pools.map(pool).join("\n")}`);
}

async function deploy(changes = {}) {
  const result = succeeded(await edit(changes).deploy());
  printed += result.text;
  return result;
}

/** Three replicas behind a Service. They outlast their removal from it, and at most `spare` may be away. */
async function runShop(spare) {
  const [metadata, labels] = [{ name: "shop" }, { app: "shop" }];
  const command = ["/bin/busybox", "sh", "-c", "echo open >/tmp/index.html; exec /bin/busybox httpd -f -p 80 -h /tmp"];
  const container = {
    name: "shop",
    image: SMOKE_IMAGE,
    command,
    readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 },
  };
  const spread = {
    maxSkew: 1,
    topologyKey: "kubernetes.io/hostname",
    whenUnsatisfiable: "ScheduleAnyway",
    labelSelector: { matchLabels: labels },
  };
  const template = {
    metadata: { labels },
    spec: { containers: [container], terminationGracePeriodSeconds: 8, topologySpreadConstraints: [spread] },
  };
  const items = [
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { replicas: 3, selector: { matchLabels: labels }, template },
    },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: labels, clusterIP: "10.200.0.80", ports: [{ port: 80 }] },
    },
    {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata,
      spec: { maxUnavailable: spare, selector: { matchLabels: labels } },
    },
  ];
  project.write("shop.json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await project.kubectl("apply", "--filename=shop.json");
  await project.kubectl("wait", "pdb/shop", `--for=jsonpath={.status.disruptionsAllowed}=${spare}`, "--timeout=120s");
  await project.kubectl("rollout", "status", "deployment/shop", "--timeout=120s");
}

beforeAll(async () => {
  engineBefore = await project.engineContents();
  await deploy();
});

afterAll(() => project.cleanUp());

describe("cdktf deploy of 3 masters and 3 minions", () => {
  it("ends with every node Ready and the smoke test passed", async () => {
    expect(await project.readyNodes()).toEqual(named(NODES));
    expect(printed).toContain("Smoke test passed: a pod reached a pod on 6 nodes");
  });

  it("gives the endpoint, a private kubeconfig and the nodes' addresses as outputs", async () => {
    const outputs = project.outputs();
    expect(await project.kubectl("config", "view", "--output=jsonpath={..server}")).toBe(outputs.ha_api_endpoint);
    expect(statSync(project.path(outputs.ha_kubeconfig)).mode & 0o777).toBe(0o600);
    const { status } = await project.get("node", "ha-web-1");
    expect(status.addresses).toContainEqual({ type: "InternalIP", address: outputs.ha_nodes["ha-web-1"].address });
  });

  it("sets labels, role labels included, and keeps ordinary pods off the masters", async () => {
    expect((await project.get("node", "ha-web-1")).metadata.labels).toMatchObject({
      tier: "web",
      "node-role.kubernetes.io/edge": "",
    });
    expect((await project.get("node", "ha-master-2")).spec.taints).toEqual([
      { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" },
    ]);
  });

  it("derives the DNS address and the API certificate from the service range", async () => {
    expect((await project.get("service", "kube-dns", "--namespace=kube-system")).spec.clusterIP).toBe("10.200.0.10");
    const names = await project.onNode(
      "master-3",
      "openssl x509 -in /etc/kubernetes/pki/apiserver.crt -noout -ext subjectAltName",
    );
    expect(names).toContain("IP Address:10.200.0.1,");
  });

  it("publishes ports on loopback alone", async () => {
    const ports = await project.engine(
      "ps",
      `--filter=label=cdktf-kubeup.cluster=${project.uid}`,
      "--format={{.Ports}}",
    );
    expect(ports.trim().split("\n")).toEqual(Array(7).fill(expect.stringMatching(/^127\.0\.0\.1:\d+->\d+\/tcp$/)));
  });

  it("encrypts secrets in etcd", async () => {
    await project.kubectl("create", "secret", "generic", "at-rest", "--from-literal=word=only-in-a-secret");
    await project.kubectl("create", "configmap", "at-rest", "--from-literal=word=only-in-a-config-map");
    const found = await project.onNode(
      "master-2",
      "cat /var/lib/etcd/member/wal/*.wal | grep -ao 'only-in-a-[a-z]\\{6\\}' | sort -u",
    );
    expect(found).toBe("only-in-a-config");
  });

  it("changes nothing on a second deploy or a second kubeup apply", async () => {
    const before = await project.whatRuns(NODES);
    expect(before[1]).toMatch(/InvocationID=\w+[^]*RUNNING/);
    expect((await deploy()).text).toContain("No changes");
    expect(succeeded(await project.kubeup("apply")).stdout).toBe("Nothing to do.\n");
    expect((await project.kubeup("plan", "--detailed-exitcode")).code).toBe(0);
    expect(await project.whatRuns(NODES)).toEqual(before);
  });

  it("leaves no private key or token in the synthesized output, the state or the logs", async () => {
    const secrets = await project.get(
      "secrets",
      "--namespace=kube-system",
      "--field-selector=type=bootstrap.kubernetes.io/token",
    );
    const tokens = secrets.items.map(({ data }) => atob(data["token-secret"]));
    const encryptionKey = await project.onNode(
      "master-1",
      `grep -o '"secret": "[^"]*' /etc/kubernetes/pki/encryption.json | cut -c12-`,
    );
    const text = [
      printed,
      project.stateText(),
      ...project.filesIn("cdktf.out"),
      ...project.filesIn(".kubeup/ha/runs"),
    ].join("\n");

    expect(tokens).not.toHaveLength(0);
    expect(text).toContain("[kubelet-start]");
    expect([...tokens, encryptionKey].filter((secret) => text.includes(secret))).toEqual([]);
    expect(text).not.toMatch(/PRIVATE KEY|LS0tLS1CRUdJTi|\b[a-z0-9]{6}\.([a-z0-9]{16}\b|\[hidden)/);
    for (const { data } of secrets.items)
      expect(Date.parse(atob(data.expiration)) - Date.now()).toBeLessThan(20 * 60_000);
  });

  it("refuses an upgrade that a disruption budget or a pod with no controller stands in the way of", async () => {
    await project.kubectl("run", "bare", `--image=${SMOKE_IMAGE}`, "--", "/bin/busybox", "sleep", "600");
    await runShop(0);
    const before = await project.whatRuns(NODES);
    const { code: exitCode, text } = await edit({ kubernetesVersion: VERSION }).apply();
    expect(text).toMatch(/pod default\/shop-\S+ on ha-\S+ is under the disruption budget shop/);
    expect(text).toMatch(/pod default\/bare on ha-\S+ has no controller/);
    expect(exitCode).toBe(1);
    expect(await project.whatRuns(NODES)).toEqual(before);
    await project.kubectl("delete", "pod", "bare", "--force");
  });

  it("upgrades from 1.33 to 1.34, through a killed run, while a Service and the API keep answering", async () => {
    await runShop(1);
    const stopService = await watchService(project, "master-2", "http://10.200.0.80/");
    const stopApi = watchApi(project);

    const killed = edit().apply();
    const latestRun = () => readdirSync(project.path(".kubeup/ha/runs")).sort().at(-1) ?? "";
    await eventually(600, async () => {
      expect(project.read(`.kubeup/ha/runs/${latestRun()}/run.log`)).toContain("[ha-master-2] upgrade-control-plane");
    });
    // A run's folder ends with the id of its process.
    process.kill(Number(latestRun().split("-").at(-1)), "SIGKILL");
    expect((await killed).code).toBe(1);
    expect((await deploy()).text).toContain("Smoke test passed");

    const [statuses, secondsAway] = await Promise.all([stopService(), stopApi()]);
    console.log(`${statuses.length} requests to the Service; the API was away for at most ${secondsAway} s.`);
    expect(new Set(statuses)).toEqual(new Set(["200"]));
    expect(secondsAway).toBeLessThanOrEqual(5);
  });

  it("ends with every component on the new version, every node in service, and a snapshot of etcd", async () => {
    const { items } = await project.get("nodes");
    expect(items.map(({ status, spec }) => [status.nodeInfo.kubeletVersion, spec.unschedulable])).toEqual(
      Array(6).fill([`v${VERSION}`, undefined]),
    );
    // A kubelet takes its time to report a static pod that has changed.
    await eventually(90, async () => {
      const pods = await project.get("pods", "--namespace=kube-system");
      const images = pods.items.map(({ spec }) => spec.containers[0].image).filter((image) => /kube-/.test(image));
      expect(images).toEqual(Array(15).fill(expect.stringContaining(VERSION)));
    });
    const snapshot = `/var/backups/kubeup/etcd-before-${VERSION}.db`;
    expect(await project.onNode("master-1", `od -An -tx4 -j16 -N4 ${snapshot}`)).toBe("ed0cdaed");
    expect(await project.plannedSteps()).toEqual([]);
    await project.kubectl("delete", "deployment/shop", "--wait=false");
  });

  const stayers = NODES.filter((node) => node !== "middle-1");

  it("removes the middle pool and joins one more minion, and no other node restarts anything", async () => {
    const before = await project.whatRuns(stayers);
    const { text } = await deploy({ pools: ["batch", "web"], web: { count: 2 } });
    expect(text).toContain("Drain ha-middle-1: done");
    expect(text).toContain("a pod reached a pod on 6 nodes");
    expect(await project.readyNodes()).toEqual(named([...stayers, "web-2"]));
    expect(await project.engine("ps", "--all")).not.toContain("ha-middle-1");
    // A DNS pod may have moved in from the node that left.
    expect((await project.whatRuns(stayers)).map((runs) => runs.split("\n"))).toEqual(
      before.map((runs) => expect.arrayContaining(runs.split("\n"))),
    );
  });

  let leaver;

  it("keeps a machine whose drain a disruption budget blocks", async () => {
    await runShop(0);
    const hosts = (await project.get("pods", "--selector=app=shop")).items.map(({ spec }) => spec.nodeName);
    leaver = hosts.sort().find((name) => name.includes("web"));
    const { text } = await edit({ web: { count: 1, without: [leaver] }, drainTimeoutSeconds: 1 }).apply();
    expect(text).toContain(`${leaver} could not be drained`);
    expect(await project.readyNodes()).toContain(leaver);
    expect((await project.get("node", leaver)).spec.unschedulable).toBeUndefined();
  });

  it("removes that named minion with its pods, and changes labels and taints but not those set by others", async () => {
    await runShop(1);
    await project.kubectl("label", "nodes", "--all", "owner=someone");
    const taint = { key: "busy", value: "yes", effect: "PreferNoSchedule" };
    const web = { labels: { tier: "front" }, taints: [taint] };
    expect((await deploy({ web, drainTimeoutSeconds: 300 })).text).toContain(`Drain ${leaver}: done`);

    const { items } = await project.get("nodes");
    expect(items.map(({ metadata }) => metadata.name)).toEqual(
      named([...stayers, "web-2"]).filter((name) => name !== leaver),
    );
    const { metadata, spec } = items.at(-1);
    expect(metadata.labels).toMatchObject({ tier: "front", owner: "someone" });
    expect(Object.keys(metadata.labels)).not.toContain("node-role.kubernetes.io/edge");
    expect(spec.taints).toEqual([taint]);
    await project.kubectl("rollout", "status", "deployment/shop", "--timeout=120s");
  });

  it("still serves the API, and starts a new pod, with the first master stopped", async () => {
    await project.kubectl("create", "configmap", "kept", "--from-literal=word=still-here");
    await project.engine("stop", "--time=0", project.container("master-1"));
    const pod = ["deployment", "later", `--image=${SMOKE_IMAGE}`, "--", "/bin/busybox", "sleep", "600"];
    await eventually(90, () => project.kubectl("--request-timeout=5s", "get", "--raw=/readyz"));
    await eventually(60, () => project.kubectl("create", ...pod));
    await project.kubectl("rollout", "status", "deployment/later", "--timeout=180s");

    const status = await project.kubeup("status");
    expect(status.code).toBe(5);
    expect(status.stdout).toMatch(/ha-master-1 +\w+,Unreachable[^]*ha-master-2 +Ready /);
  });

  it("replaces that dead first master, and keeps the data", async () => {
    expect((await deploy({ master: { generations: { "ha-master-1": 1 } } })).text).toContain(
      "a pod reached a pod on 5 nodes",
    );
    expect(await project.readyNodes()).toContain("ha-master-1");
    expect((await project.get("configmap", "kept")).data).toEqual({ word: "still-here" });
  });

  it("leaves no container, network, volume or kubeconfig after a destroy", async () => {
    expect(succeeded(await project.destroy()).text).not.toContain("Drain");
    expect(await project.engineContents()).toEqual(engineBefore);
    expect(() => project.read(".kubeup/ha/kubeconfig")).toThrow("ENOENT");
  });
});
