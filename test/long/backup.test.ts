import { spawn } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { EXIT_CODES } from "../../lib/support/errors";
import { selfSigned } from "../helpers/authority";
import { LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";

// The tests share one cluster and run in order.
const project = new LiveProject("safe");
const ca = selfSigned("team");
const DAY = 86_400_000;
const SNAPSHOTS = "/var/backups/kubeup/snapshots";

const OWN_CA = `ca: { certificate: ${JSON.stringify(ca.certificate)}, key: SecretReference.fromFile("ca.key") }`;

function define(settings: string, { master = "", nodeCidr = "10.213.0.0/16" } = {}) {
  project.define(`
    const network = new Network(stack, "network", { nodeCidr: "${nodeCidr}" });
    const cluster = new Cluster(stack, "safe", { network, kubernetesVersion: "${VERSION}", ${settings} });
    new Master(stack, "master", { cluster, ${master} });
    new Minions(stack, "web", { cluster });`);
}

const FIRST = `
  certificates: { ${OWN_CA}, lifetimeDays: 20, apiNames: ["old.example.com"] },
  snapshots: { keep: 2, copyCommand: 'mkdir -p ~/away && cp "\${SNAPSHOT}" ~/away/' }`;
const SECOND = `certificates: { ${OWN_CA}, lifetimeDays: 10, apiNames: ["api.example.com", "192.0.2.7"] }, snapshots: { enabled: false }`;

const onMaster = (script: string) => project.onNode("master-1", script);

async function servedCertificate() {
  return new X509Certificate(await onMaster("openssl s_client -connect 127.0.0.1:6443 </dev/null 2>/dev/null"));
}

/** The days that the control plane's certificates have left, each number once. */
async function daysLeft() {
  const { certificates } = JSON.parse(succeeded(await project.kubeup("certs", "--output=json")).stdout);
  const leaves = certificates.filter(({ certificate }) => !/(^|[-/])ca$|^kubelet$/.test(certificate));
  return [...new Set(leaves.map(({ expires }) => Math.round((Date.parse(expires) - Date.now()) / DAY)))];
}

/** The process of each static pod. */
async function processes() {
  const names = ["etcd", "kube-apiserver", "kube-controller", "kube-scheduler"];
  const ids = await Promise.all(names.map((name) => onMaster(`pgrep --exact ${name}`)));
  return Object.fromEntries(names.map((name, index) => [name, ids[index]]));
}

async function expectData(word: string) {
  expect((await project.get("configmap", "kept")).data).toEqual({ word });
  expect((await project.get("secret", "kept")).data).toEqual({ password: btoa("open sesame") });
}

afterAll(() => project.cleanUp());

describe("a cluster with a team's CA", () => {
  it("is founded with that CA, the lifetime and the extra name, and the key is in no output", async () => {
    project.write("ca.key", ca.key);
    define(FIRST);
    const { text } = succeeded(await project.apply());
    const served = await servedCertificate();
    expect(served.verify(new X509Certificate(ca.certificate).publicKey)).toBe(true);
    expect(served.checkHost("old.example.com")).toBeDefined();
    expect(await daysLeft()).toEqual([20]);
    const everything = [
      text,
      project.stateText(),
      ...project.filesIn("cdktf.out"),
      ...project.filesIn(".kubeup/safe/runs"),
    ];
    expect(everything.join()).not.toContain(ca.key.split("\n")[2]);

    await project.kubectl("create", "configmap", "kept", "--from-literal=word=first");
    await project.kubectl("create", "secret", "generic", "kept", "--from-literal=password=open sesame");
  });

  it("issues a user's kubeconfig with groups, for a day", async () => {
    const path = succeeded(
      await project.kubeup("certs", "issue", "ada", "-g", "dev", "-g", "ops, night"),
    ).stdout.trim();
    const { userInfo } = (
      await project.kubectl("auth", "whoami", `--kubeconfig=${path}`, "--output=json").then(JSON.parse)
    ).status;
    expect([userInfo.username, ...userInfo.groups.sort()]).toEqual([
      "ada",
      "dev",
      "ops, night",
      "system:authenticated",
    ]);
    const [, data] = /client-certificate-data: (.*)/.exec(readFileSync(path, "utf8"))!;
    expect((Date.parse(new X509Certificate(atob(data!)).validTo) - Date.now()) / DAY).toBeCloseTo(1, 1);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  it("has a unit that renews what is due, and restarts only what must be", async () => {
    const [before, { serialNumber }] = [await processes(), await servedCertificate()];
    await onMaster("systemctl is-active kubeup-renew-certificates.timer; systemctl start kubeup-renew-certificates");
    expect((await servedCertificate()).serialNumber).toBe(serialNumber);

    await onMaster(`
      sed 's/"480h"/"48h"/' /etc/kubeup/kubeadm.yaml >/tmp/old.yaml
      kubeadm certs renew all --config /tmp/old.yaml
      systemctl start kubeup-renew-certificates || { journalctl --unit kubeup-renew-certificates --lines 30; false; }`);
    expect(await daysLeft()).toEqual([20]);
    expect((Date.parse((await servedCertificate()).validTo) - Date.now()) / DAY).toBeCloseTo(20, 1);
    const after = await processes();
    expect(Object.keys(after).filter((name) => after[name] !== before[name])).toEqual([
      "kube-controller",
      "kube-scheduler",
    ]);
  });

  it("has a unit that takes snapshots, keeps the last two, and copies each away", async () => {
    await onMaster(`
      mkdir -p ${SNAPSHOTS} && touch ${SNAPSHOTS}/{safe-master-1-2020010{1,2}T000000Z.db,mine.db}
      systemctl is-active kubeup-snapshot.timer
      systemctl start kubeup-snapshot || { journalctl --unit kubeup-snapshot --lines 30; false; }`);
    const newest = await onMaster("ls ~/away | tail -n 1");
    const kept = (await onMaster(`ls ${SNAPSHOTS}`)).split("\n");
    expect(kept).toEqual(["mine.db", expect.not.stringContaining("20200101"), newest]);
    await project.engine("cp", `${project.container("master-1")}:/root/away/${newest}`, project.path("snapshot.db"));
  });

  it("takes other names, a shorter lifetime and the end of snapshots, and readmits a kubelet that was off too long", async () => {
    await project.onNode(
      "web-1",
      `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=old -keyout - \
        -not_before 20200101000000Z -not_after 20210101000000Z >/var/lib/kubelet/pki/kubelet-client-current.pem
      systemctl restart kubelet`,
    );
    expect(await project.kubeup("certs")).toMatchObject({
      code: EXIT_CODES.failed,
      text: expect.stringContaining("EXPIRED"),
    });
    define(SECOND);
    succeeded(await project.apply());
    const served = await servedCertificate();
    expect([
      served.checkHost("old.example.com"),
      served.checkHost("api.example.com"),
      served.checkIP("192.0.2.7"),
    ]).toEqual([undefined, "api.example.com", "192.0.2.7"]);
    expect(await daysLeft()).toEqual([10]);
    expect(await onMaster("systemctl list-units --all --plain --no-legend 'kubeup-snapshot*'")).toBe("");
    expect(await project.plannedSteps()).toEqual([]);
  });
});

describe("a backup", () => {
  it("is private, and overwrites nothing", async () => {
    await project.kubectl("patch", "configmap", "kept", '--patch={"data": {"word": "second"}}');
    succeeded(await project.kubeup("backup", "safe.tar.gz"));
    expect(statSync(project.path("safe.tar.gz")).mode & 0o777).toBe(0o600);
    expect((await project.kubeup("backup", "safe.tar.gz")).code).toBe(EXIT_CODES.refused);
  });

  it("is not restored if it is cut short or foreign, or without a yes", async () => {
    const before = await processes();
    writeFileSync(project.path("cut.tar.gz"), readFileSync(project.path("safe.tar.gz")).subarray(0, -5000));
    const foreign = `mkdir other && cd other && tar -xf ../safe.tar.gz && sed -i 's/"safe"/"other"/' backup.json && tar -czf ../other.tar.gz *`;
    succeeded(await project.run("bash", ["-c", foreign]));
    expect((await project.kubeup("restore", "--yes", "cut.tar.gz")).text).toContain("cut short");
    expect((await project.kubeup("restore", "--yes", "other.tar.gz")).text).toContain('it is of the cluster "other"');
    expect((await project.kubeup("restore", "safe.tar.gz")).text).toContain("add --yes");
    expect(await processes()).toEqual(before);
  });
});

describe("with every master gone", () => {
  it("a deploy founds no new cluster, and leads to a restore", async () => {
    await project.engine("kill", project.container("master-1"));
    define(SECOND, { master: 'generations: { "safe-master-1": 1 }' });
    expect((await project.apply()).text).toContain("deploy with KUBEUP_LOST=");

    project.env.KUBEUP_LOST = "safe-master-1";
    const { code, text } = await project.apply();
    delete project.env.KUBEUP_LOST;
    expect(code).not.toBe(0);
    expect(text).toMatch(/no master holds the cluster.*`kubeup restore <file>`/);
    expect(await onMaster("ls /etc/kubernetes 2>/dev/null || true")).toBe("");
  });

  it("a scheduled snapshot is restored under the minion that lives on, though the first try is killed", async () => {
    expect((await project.kubeup("restore", "--yes", "snapshot.db")).text).toContain("With --keys");
    const args = ["restore", "--yes", "--keys=safe.tar.gz", "snapshot.db"];
    const credentials = () => project.onNode("web-1", "cat /var/lib/kubelet/pki/kubelet-client-current.pem");
    const before = await credentials();

    const first = spawn("node", ["node_modules/cdktf-kubeup/bin/kubeup.js", ...args, "--verbose"], {
      cwd: project.root,
      env: { ...process.env, ...project.env },
    });
    const said: string[] = [];
    createInterface({ input: first.stderr }).on("line", (line) => {
      said.push(line);
      if (line.includes("[certs]")) first.kill("SIGKILL");
    });
    await once(first, "exit");
    expect(said.join("\n")).toContain("[certs]");
    expect((await project.kubeup("apply")).text).toContain("a restore did not finish");

    expect(succeeded(await project.kubeup(...args)).text).toContain("Smoke test passed");
    await expectData("first");
    expect(await credentials()).toBe(before);
    expect(await onMaster("ls /var/backups/kubeup/replaced-*")).toMatch(/member\npki$/);
  });
});

describe("after a destroy and a deploy", () => {
  it("the backup brings the config map and the secret back, on other addresses and under other keys", async () => {
    const { uid } = project;
    succeeded(await project.terraform("destroy", "-auto-approve", "-input=false"));
    define("", { nodeCidr: "10.214.0.0/16" });
    succeeded(await project.apply());
    expect(project.uid).not.toBe(uid);
    const { resourceVersion } = (await project.get("namespace", "default")).metadata;

    expect(succeeded(await project.kubeup("restore", "--yes", "safe.tar.gz")).text).toContain("Smoke test passed");
    await expectData("second");
    expect(await project.readyNodes()).toEqual(["safe-master-1", "safe-web-1"]);
    const revision = Number((await project.get("node", "safe-web-1")).metadata.resourceVersion);
    expect(revision).toBeGreaterThan(Number(resourceVersion) + 1e9);
    expect(await project.plannedSteps()).toEqual([]);
    expect(await project.plannedChanges()).toEqual([]);
  });
});
