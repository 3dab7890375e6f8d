import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";

// The tests share one cluster and run in order.
const project = new LiveProject("ext");
const MEMBERS = ["etcd-1", "etcd-2", "etcd-3"];
const NODES = [...MEMBERS, "master-1"].map((node) => `ext-${node}`);

async function deploy(kubernetesVersion, generations = {}) {
  project.define(`
    const cluster = new Cluster(stack, "ext", { kubernetesVersion: "${kubernetesVersion}" });
    new Master(stack, "master", { cluster, schedulable: true });
    new Etcd(stack, "etcd", { cluster, count: 3, generations: ${JSON.stringify(generations)} });`);
  return succeeded(await project.apply());
}

const onMembers = (script) => Promise.all(MEMBERS.map((node) => project.onNode(node, script)));
const kept = () => project.kubectl("get", "secret", "kept", "--output=jsonpath={.data.word}").then(atob);

/** Each member's id by its name. */
async function voters() {
  const answer = await project.onNode(
    "etcd-2",
    `cd /etc/kubernetes/pki/etcd
    curl -sS --cacert ca.crt --cert healthcheck-client.crt --key healthcheck-client.key -d {} https://127.0.0.1:2379/v3/cluster/member/list`,
  );
  const members = JSON.parse(answer).members.filter(({ isLearner }) => !isLearner);
  return Object.fromEntries(members.map(({ name, ID }) => [name, ID]));
}

beforeAll(async () => {
  await deploy("1.33.4");
  await project.kubectl("create", "secret", "generic", "kept", "--from-literal=word=before");
});

afterAll(() => project.cleanUp());

describe("a cluster with an Etcd of three", () => {
  it("runs etcd there and not on the master, and keeps pods away", async () => {
    expect(await project.readyNodes()).toEqual(NODES);
    expect(Object.keys(await voters()).sort()).toEqual(NODES.slice(0, 3));
    expect(await project.onNode("master-1", "ls /etc/kubernetes/manifests")).not.toContain("etcd");
    const { spec } = await project.get("node", "ext-etcd-1");
    expect(spec.taints).toEqual([{ key: "node-role.kubernetes.io/etcd", effect: "NoSchedule" }]);
  });

  it("gives a member no key but its own", async () => {
    const keys = await project.onNode("etcd-1", "cd /etc/kubernetes; grep -rl 'PRIVATE KEY' . | sort | xargs");
    expect(keys).toBe("./pki/etcd/healthcheck-client.key ./pki/etcd/peer.key ./pki/etcd/server.key");
  });

  it("renews a member's certificate through the timers' jobs", async () => {
    const served = () =>
      project.onNode(
        "etcd-3",
        "openssl s_client -connect 127.0.0.1:2379 </dev/null 2>/dev/null | openssl x509 -noout -serial",
      );
    const before = await served();
    // A lifetime of which more than half seems to be over.
    await project.onNode(
      "master-1",
      "sed 's/^LIFETIME_SECONDS=.*/LIFETIME_SECONDS=99999999/' /usr/local/sbin/kubeup-renew-etcd | bash",
    );
    await project.onNode("etcd-3", "systemctl start kubeup-renew-etcd.service");
    expect(await served()).not.toBe(before);
  });

  it("replaces a dead member, and serves meanwhile", async () => {
    const before = await voters();
    await project.engine("kill", project.container("etcd-1"));
    await eventually(90, async () => expect(await kept()).toBe("before"));

    await deploy("1.33.4", { "ext-etcd-1": 1 });
    const after = await voters();
    expect(after).toEqual({ ...before, "ext-etcd-1": expect.any(String) });
    expect(after["ext-etcd-1"]).not.toBe(before["ext-etcd-1"]);
  });

  it("is upgraded member by member before the control plane, and keeps its data", async () => {
    const written = "stat --format=%.3Y /etc/kubernetes/manifests/$file.yaml";
    const processes = () => onMembers("grep -lx etcd /proc/[0-9]*/comm 2>/dev/null || true");
    const [before, ids] = [await processes(), await voters()];
    await deploy(VERSION, { "ext-etcd-1": 1 });

    for (const [index, process] of (await processes()).entries()) expect(["", before[index]]).not.toContain(process);
    const times = [
      ...(await onMembers(`file=etcd; ${written}`)),
      await project.onNode("master-1", `file=kube-apiserver; ${written}`),
    ];
    expect(times).toEqual([...times].sort());
    const { items } = await project.get("nodes");
    expect(items.map(({ status }) => status.nodeInfo.kubeletVersion)).toEqual(
      NODES.map(() => expect.stringContaining(VERSION)),
    );
    expect([await kept(), await voters()]).toEqual(["before", ids]);
    await project.onNode("master-1", `test -s /var/backups/kubeup/etcd-before-${VERSION}.db`);
    expect(await project.plannedSteps()).toEqual([]);
  });
});
