import { once } from "node:events";
import { join } from "node:path";
import { outcomeOf, start } from "../../lib/support/process";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";

// The tests share one cluster and run in order.
const project = new LiveProject("one");

function define({ masters = 1, generations = {} } = {}, target = project) {
  return target.define(`
    const cluster = new Cluster(stack, "one", { kubernetesVersion: "${VERSION}" });
    new Master(stack, "master", { cluster, count: ${masters} });
    new Minions(stack, "web", { cluster, generations: ${JSON.stringify(generations)} });`);
}

/** Starts kubeup, and resolves once it has printed `text`. */
async function startUntil(text, ...args) {
  const child = start("node", [join(__dirname, "../../bin/kubeup.js"), ...args], {
    cwd: project.root,
    env: project.env,
  });
  await new Promise((resolve, reject) => {
    outcomeOf(child, (line) => line.includes(text) && resolve(line)).then(
      ({ stderr }) => reject(new Error(stderr)),
      reject,
    );
  });
  return child;
}

async function kill(child) {
  child.kill("SIGKILL");
  await once(child, "exit");
}

beforeAll(() => define().makeMachines());

afterAll(() => project.cleanUp());

describe("before the cluster is founded", () => {
  it("reports a busy port, a full disk and a firewall together, and changes nothing", async () => {
    await project.onNode("master-1", "systemd-run --unit=squatter systemd-socket-activate --listen=2379 --accept true");
    await project.onNode("web-1", "mount -t tmpfs -o size=1m tmpfs /usr/local");
    await project.onNode(
      "web-1",
      "nft 'table ip wall { chain in { type filter hook input priority 0; tcp dport 10250 ip saddr != 127.0.0.1 iif != lo drop; }; }'",
    );

    const { code, text } = await project.kubeup("apply", "--found");
    expect(text).toContain("one-master-1: port 2379 is in use, and etcd needs it");
    expect(text).toContain("one-web-1: its disk is too full: 1 MiB");
    expect(text).toMatch(/one-master-1: it cannot reach one-web-1 at [\d.]+:10250/);
    expect(text).toMatch(/Log: \S+run\.log/);
    expect(code).toBe(4);
    expect(await project.onNode("master-1", "ls -d /etc/kube* 2>/dev/null || true")).toBe("");

    await project.onNode("master-1", "systemctl stop squatter");
    await project.onNode("web-1", "umount /usr/local; nft delete table ip wall");
    expect(succeeded(await project.kubeup("preflight")).stdout).toContain("Preflight passed on 2 machines");
  });

  it("founds no cluster by hand without the flag", async () => {
    const { code, text } = await project.kubeup("apply");
    expect(text).toContain("kubeup apply --found");
    expect(code).toBe(4);
  });

  it("lets a second cluster of the same name coexist, and leaves nothing of its failed deploy", async () => {
    const before = await project.engineContents();
    const other = define({}, new LiveProject("one"));
    try {
      await other.makeMachines();
      await other.onNode("web-1", `mkdir /etc/kubeup; echo '{"cluster":"theirs","uid":"1"}' >/etc/kubeup/claim.json`);
      const { code, text } = await other.apply();
      expect(text).toContain('one-web-1: it belongs to the cluster "theirs"');
      expect(code).toBe(1);
    } finally {
      await other.cleanUp();
    }
    expect(await project.engineContents()).toEqual(before);
  });

  it("stops a second run, and says who holds the lock", async () => {
    const first = await startUntil("Configure and start the services", "apply", "--found");
    // It would have begun to found the cluster before the second had started.
    first.kill("SIGSTOP");
    const second = await project.kubeup("apply", "--found");
    await kill(first);
    expect(second.text).toContain(`(kubeup apply, process ${first.pid}, since`);
    expect(second.code).toBe(7);
  });

  it("finishes a run that was killed during kubeadm init", async () => {
    await kill(await startUntil("[certs]", "apply", "--found", "--verbose"));
    expect(succeeded(await project.apply()).text).toContain("Smoke test passed");
    expect(await project.readyNodes()).toEqual(["one-master-1", "one-web-1"]);
  });
});

describe("a running cluster", () => {
  it("runs a command on a node, with its exit code", async () => {
    expect(await project.kubeup("ssh", "web-1", "--", "cat /etc/hostname; exit 9")).toMatchObject({
      code: 9,
      stdout: expect.stringContaining("one-web-1"),
    });
  });

  it("rebuilds its kubeconfig from the state and the SSH key", async () => {
    succeeded(await project.run("rm", ["-r", ".kubeup/one/kubeconfig", ".kubeup/one/known_hosts", ".kubeup/one/runs"]));
    expect(succeeded(await project.kubeup("kubeconfig")).stdout.trim()).toBe(project.path(".kubeup/one/kubeconfig"));
    expect(await project.readyNodes()).toHaveLength(2);
  });

  it("refuses a host key that differs from the one in the state", async () => {
    const key = "/etc/ssh/ssh_host_ed25519_key";
    await project.onNode(
      "web-1",
      `mkdir /root/keys; mv ${key}* /root/keys; ssh-keygen -q -t ed25519 -N '' -f ${key}; systemctl restart ssh`,
    );
    const { code, text } = await project.kubeup("plan");
    await project.onNode("web-1", "mv /root/keys/* /etc/ssh; systemctl restart ssh");
    expect(text).toContain("one-web-1: the SSH host key of 127.0.0.1 differs from the pinned one");
    expect(code).toBe(4);
  });

  it("finds drift, and repairs it", async () => {
    await project.onNode(
      "web-1",
      "rm /opt/cni/bin/ptp; echo edited >>/etc/containerd/config.toml; systemctl stop kubeup-balancer",
    );
    await project.kubectl("delete", "node", "one-web-1");
    await project.kubectl("delete", "deployment", "coredns", "--namespace=kube-system");

    expect((await project.kubeup("plan", "--detailed-exitcode")).code).toBe(2);
    expect(await project.plannedSteps()).toEqual(
      expect.arrayContaining([
        "install-programs one-web-1",
        "configure one-web-1",
        "register-again one-web-1",
        "install-dns",
      ]),
    );
    expect(succeeded(await project.kubeup("apply")).text).toContain("Smoke test passed");
    expect(await project.plannedSteps()).toEqual([]);
  });

  it("brings back an API server whose manifest was deleted", async () => {
    await project.onNode("master-1", "rm /etc/kubernetes/manifests/kube-apiserver.yaml");
    await eventually(60, () => project.onNode("master-1", `[ -z "$(ss -Hltn sport = 6443)" ]`));
    expect(succeeded(await project.kubeup("apply")).text).toContain("Smoke test passed");
    expect(await project.plannedSteps()).toEqual([]);
  });

  it("names a node that cannot be reached, within the deadline", async () => {
    await project.engine("stop", "--time=0", project.container("web-1"));
    const { code, text } = await project.kubeup("apply");
    expect(text).toMatch(/one-web-1: no SSH login at 127\.0\.0\.1:\d+ within 30 s/);
    expect(code).toBe(5);
  });

  it("grows to three masters though that minion is dead", async () => {
    await project.kubectl("create", "configmap", "kept", "--from-literal=word=still-here");
    expect(succeeded(await define({ masters: 3 }).apply()).text).toContain("This run leaves it out");
    expect(await project.readyNodes()).toEqual(["one-master-1", "one-master-2", "one-master-3"]);
  });

  it("shrinks back to one master and replaces the dead minion, keeping its data", async () => {
    succeeded(await define({ generations: { "one-web-1": 1 } }).apply());
    expect(await project.readyNodes()).toEqual(["one-master-1", "one-web-1"]);
    expect((await project.get("configmap", "kept")).data).toEqual({ word: "still-here" });
  });

  it("comes back whole when its master is stopped and started", async () => {
    await project.engine("restart", "--time=0", project.container("master-1"));
    await eventually(180, async () => succeeded(await project.kubeup("status")));
    succeeded(await project.kubeup("smoke"));
  });
});
