import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { OwnHosts } from "../helpers/own-hosts";
import { Project, succeeded } from "../helpers/project";

// The tests share one cluster and run in order.
const project = new LiveProject("own");
const hosts = new OwnHosts({ jump: "10.77.0.2", a: "10.77.0.11", b: "10.77.0.12" });

const KEY = `it's "a" #{key} %h \${x}`;
const A = { name: "a.example.test", address: hosts.addresses.a };
const B = { name: "b", address: hosts.addresses.b };

/** What a reset must put back as it was. */
const CONTENTS = `
  cat /etc/hosts /srv/theirs; ip -4 route; firewall-cmd --get-policies; firewall-cmd --get-zones; ss -Hltn | awk '{ print $4 }' | sort
  find /etc/{kube*,cni,containerd,systemd/system} /opt /usr/local /var/lib/{kube*,etcd,containerd,cni} ! -type d 2>/dev/null | sort
  ps -eo comm | grep -E 'kube|etcd|containerd|haproxy|coredns|busybox' || true`;
let before;

function define(web = [A, B], target: Project = project) {
  const settings = {
    ssh: { user: "deployer", identityFile: project.path(KEY), jumpHost: { host: hosts.addresses.jump } },
    pools: { master: [A], web },
    loadBalancer: "api.example.test",
  };
  return target.define(`
    const provider = new ProviderSelector(stack, "provider", { name: "hosts", hosts: ${JSON.stringify(settings)} });
    const network = new Network(stack, "network", { provider, manageEtcHosts: true, adminCidrs: ["${hosts.gateway}/32"] });
    const cluster = new Cluster(stack, "own", { network, kubernetesVersion: "${VERSION}" });
    new Master(stack, "master", { cluster, labels: { disk: "ssd" } });
    new Minions(stack, "web", { cluster, labels: { tier: "web" } });`);
}

/** Stands in for the load balancer, which passes TCP on. */
const VIA_BALANCER = [`--server=https://${A.address}:6443`, "--tls-server-name=api.example.test"];

beforeAll(async () => {
  succeeded(await project.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", "key"]));
  await hosts.start(project.read("key.pub").trim());
  succeeded(await project.run("mv", ["key", KEY]));
  for (const name of ["jump", "a", "b"]) await eventually(60, () => hosts.run(name, "firewall-cmd --state"));
  before = await Promise.all(["a", "b"].map((name) => hosts.run(name, `echo precious >/srv/theirs; ${CONTENTS}`)));
});

afterAll(async () => {
  await hosts.remove();
  project.remove();
});

describe("a cluster on a team's own hosts, as a sudo user through a jump host", () => {
  it("names a sudo that wants a password and a system that is not supported", async () => {
    await hosts.run("b", "mv /etc/sudoers.d/deployer /root; echo 'deployer ALL=(ALL) ALL' >/etc/sudoers.d/deployer");
    await hosts.run("a", "sed -i 's/^ID=debian/ID=arch/' /usr/lib/os-release");
    const { code, text } = await define().apply();
    await hosts.run("b", "mv /root/deployer /etc/sudoers.d");
    await hosts.run("a", "sed -i 's/^ID=arch/ID=debian/' /usr/lib/os-release");

    expect(text).toContain("b: deployer cannot use sudo without a password");
    expect(text).toContain("a.example.test: it runs arch");
    expect(code).toBe(1);
  });

  it("deploys, installing the packages that are missing, with firewalld on", async () => {
    const { text } = succeeded(await project.deploy());
    expect(text).toContain("Install the distribution's packages: done");
    expect(text).toContain("a pod reached a pod on 2 nodes");
    expect(await hosts.run("b", "firewall-cmd --state")).toBe("running");
    expect(await project.plannedSteps()).toEqual([]);
  });

  it("gives a machine in two pools both roles and the labels of both", async () => {
    const { metadata, spec } = await project.get("node", A.name, ...VIA_BALANCER);
    const roles = { "node-role.kubernetes.io/control-plane": "", "node-role.kubernetes.io/worker": "" };
    expect(metadata.labels).toMatchObject({ ...roles, disk: "ssd", tier: "web" });
    expect(spec.taints).toBeUndefined();
  });

  it("puts the load balancer in the kubeconfig", () => {
    expect(project.read(".kubeup/own/kubeconfig")).toContain("server: https://api.example.test:6443\n");
  });

  it("opens the API to the administrators and to nobody else", async () => {
    await expect(hosts.run("jump", `timeout 3 bash -c ': </dev/tcp/${A.address}/6443'`)).rejects.toThrow();
    expect(await project.kubectl("get", "--raw=/readyz", ...VIA_BALANCER)).toBe("ok");
  });

  it("lists every node in /etc/hosts", async () => {
    expect(await hosts.run("b", `getent hosts ${A.name}`)).toMatch(new RegExp(`^${A.address} `));
  });

  it("neither takes nor resets a host that is in another cluster", async () => {
    const other = define([B], new Project());
    try {
      expect((await other.apply()).text).toContain('b: it belongs to another cluster named "own"');
      expect(succeeded(await other.terraform("destroy", "-auto-approve")).text).toContain(
        "b does not belong to this cluster",
      );
    } finally {
      other.remove();
    }
    succeeded(await project.kubeup("status"));
  });

  it("refuses a jump host whose key has changed", async () => {
    const key = "/etc/ssh/ssh_host_ed25519_key";
    await hosts.run(
      "jump",
      `mkdir /root/keys; mv ${key}* /root/keys; ssh-keygen -q -t ed25519 -N '' -f ${key}; systemctl restart ssh`,
    );
    const { text } = await project.kubeup("plan");
    await hosts.run("jump", "mv /root/keys/* /etc/ssh; systemctl restart ssh");
    expect(text).toContain("or of its jump host differs from the pinned one");
  });

  it("resets a host that leaves, and goes on as a cluster of one machine", async () => {
    expect(succeeded(await define([A]).apply()).text).toContain("a pod reached a pod on 1 node");
    expect(await hosts.run("b", CONTENTS)).toBe(before[1]);
    expect(await hosts.run("a", "grep '# kubeup' /etc/hosts")).toBe(`${A.address} ${A.name} # kubeup`);
  });

  it("resets Kubernetes on a destroy from a fresh checkout, and leaves all else", async () => {
    succeeded(await project.run("rm", ["-r", ".kubeup"]));
    const pins = Object.values(project.state().hostKeys("own"));
    succeeded(await project.destroy());
    expect(await hosts.run("a", CONTENTS)).toBe(before[0]);
    expect(pins).toHaveLength(2);
    for (const pin of pins) expect(project.read(".kubeup/own/known_hosts")).toContain(pin);
  });
});
