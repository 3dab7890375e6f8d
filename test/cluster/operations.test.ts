import { rmSync } from "node:fs";
import { EXIT_CODES } from "../../lib/support/errors";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { OwnHosts } from "../helpers/own-hosts";
import { STACK, succeeded } from "../helpers/project";

// The tests share one cluster and run in order. `project` is a teammate's checkout, which takes over from `first`.
const first = new LiveProject("ops");
const project = new LiveProject("ops");
const hosts = new OwnHosts({ a: "10.77.0.11", b: "10.77.0.12" });
const NODES = ["a", "b"];

const KEYS_FILE = "~deployer/.ssh/authorized_keys";
const publicKey = (name: string) => first.read(`keys/${name}.pub`);

function define(target: LiveProject, identityFile: string, keys: string[], web = {}) {
  const host = (name: string) => ({ name, address: hosts.addresses[name] });
  const settings = { ssh: { user: "deployer", identityFile }, pools: { master: [host("a")], web: [host("b")] } };
  return target.define(`
    const provider = new ProviderSelector(stack, "provider", { name: "hosts", hosts: ${JSON.stringify(settings)} });
    const network = new Network(stack, "network", { provider, adminCidrs: ["${hosts.gateway}/32"] });
    const ssh = { authorizedKeys: ${JSON.stringify(keys.map(publicKey))} };
    const cluster = new Cluster(stack, "ops", { network, kubernetesVersion: "${VERSION}", ssh });
    new Master(stack, "master", { cluster });
    new Minions(stack, "web", { cluster, ...${JSON.stringify(web)} });`);
}

/** The nodes that let this key in, asked without the product. */
async function admitting(key: string) {
  const options = ["BatchMode=yes", "IdentitiesOnly=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null"];
  const flags = ["-F", "/dev/null", "-i", `keys/${key}`, ...options.flatMap((option) => ["-o", option])];
  const admitted: string[] = [];
  for (const node of NODES) {
    const result = await first.run("ssh", [...flags, `deployer@${hosts.addresses[node]}`, "true"]);
    if (!result.text.includes("Permission denied") && succeeded(result)) admitted.push(node);
  }
  return admitted;
}

const onEach = (script: string) => Promise.all(NODES.map((node) => hosts.run(node, script)));
const resultOf = async (...args: string[]) => JSON.parse(succeeded(await project.kubeup(...args, "-o", "json")).stdout);

beforeAll(async () => {
  first.write("keys/.keep", "");
  for (const key of ["owner", "old", "new", "leaver"])
    succeeded(await first.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "${a} 'b'", "-f", `keys/${key}`]));
  await hosts.start(publicKey("owner").split(" ", 2).join(" "));
  for (const name of NODES) await eventually(60, () => hosts.run(name, "firewall-cmd --state"));
});

afterAll(async () => {
  if (process.env.KUBEUP_TEST_KEEP) return console.log(`Kept the cluster of ${first.root} and ${project.root}`);
  await hosts.remove();
  for (const checkout of [first, project]) checkout.remove();
});

describe("the authorised keys", () => {
  it("join those of the machines' owner", async () => {
    succeeded(await first.run("cp", ["keys/old", "deploy-key"]));
    succeeded(await define(first, "keys/owner", ["old"]).apply());
    expect(await admitting("old")).toEqual(NODES);
    expect(await admitting("new")).toEqual([]);
  });

  it("are not removed if that would lock the deployer out", async () => {
    const { code, text } = await define(first, "deploy-key", ["new", "leaver"]).apply();
    expect(text).toContain("would lock you out, so no key was removed");
    expect(code).toBe(1);
    expect(await admitting("old")).toEqual(NODES);
    expect(await onEach("ls ~deployer/.ssh")).toEqual(["authorized_keys", "authorized_keys"]);
  });

  it("rotate in the deploy that replaces a machine, though the key in the state is gone", async () => {
    rmSync(first.path("deploy-key"));
    const { text } = succeeded(await define(first, "keys/new", ["new", "leaver"], { generations: { b: 1 } }).apply());
    expect(text).toContain("b keeps the cluster's SSH keys, since you could not join it again without them");
    expect(text).toContain("a pod reached a pod on 2 nodes");
    expect(await admitting("old")).toEqual([]);
    expect(await admitting("owner")).toEqual(NODES);
  });

  it("let a second checkout deploy with the state and a key alone, which is told of a minion that it misses", async () => {
    project.write(`terraform.${STACK}.tfstate`, first.stateText());
    succeeded(await project.run("cp", [first.path("keys/new"), "my-key"]));
    await hosts.run("b", `mv ${KEYS_FILE} /root/away`);
    const result = await define(project, "my-key", ["new"], { generations: { b: 1 } }).apply();
    await hosts.run("b", `mv /root/away ${KEYS_FILE}`);

    const fingerprint = succeeded(await first.run("ssh-keygen", ["-lf", "keys/leaver.pub"])).stdout.split(" ")[1];
    expect(succeeded(result).text).toContain(`b STILL ADMITS ${fingerprint}`);
    expect(await project.readyNodes()).toEqual(NODES);
    expect(await admitting("leaver")).toEqual(["b"]);
  });

  it("are caught up on that minion by a step run alone", async () => {
    const { tasks } = await resultOf("run", "remove-keys", "--nodes", "web");
    expect(tasks.map(({ step, node }) => `${step} ${node}`)).toEqual(["verify-keys b", "remove-keys b"]);
    expect(await admitting("leaver")).toEqual([]);
  });
});

describe("kubeup", () => {
  it("runs a script from Windows as root on the chosen nodes, and reports each one's end", async () => {
    project.write("job.sh", '\uFEFF#!/bin/sh\r\necho "$(id -u) $1"\r\n[ -d /var/lib/etcd/member ] || exit 9\r\n');
    const onMaster = await project.kubeup("run", "--script=job.sh", "--nodes=masters", "--", "it's $HOME");
    expect(succeeded(onMaster).stdout).toBe("[a] 0 it's $HOME\n");
    expect(await project.kubeup("run", "--script=job.sh", "x")).toMatchObject({
      code: EXIT_CODES.failed,
      stdout: "[a] 0 x\n[b] 0 x\n[b] exit code 9\n",
    });
  });
});
