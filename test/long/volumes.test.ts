import { SMOKE_IMAGE } from "../../lib/spec/bundle";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { OwnHosts } from "../helpers/own-hosts";
import { succeeded } from "../helpers/project";

// The tests share one cluster and run in order. The master m takes pods too, and a and b hold the volumes.
const project = new LiveProject("vol");
const hosts = new OwnHosts({ m: "10.77.0.10", a: "10.77.0.11", b: "10.77.0.12" }, "storage-image");

const SECRET = "only-the-provider-may-know";
const PROVIDER = "--as=system:serviceaccount:kube-system:virtual-burst";

const FIRST = `
  new Volume(stack, "data", { cluster, sizeGiB: 1, replicaCount: 2, storageClass: "shared" });
  new Volume(stack, "kept", { cluster, sizeGiB: 1, replicaCount: 1 });
  new Volume(stack, "scratch", { cluster, sizeGiB: 1, replicaCount: 2, reclaimPolicy: "Delete" });
  new VirtualNode(stack, "burst", {
    cluster,
    provider: "mock",
    image: "${SMOKE_IMAGE}",
    command: ["/bin/busybox", "sh", "-c", "exec /bin/busybox httpd -f -p $KUBELET_PORT", "provider"],
    config: SecretReference.fromEnvironment("PROVIDER_CONFIG"),
  });`;
const LATER = `
  new Volume(stack, "data", { cluster, sizeGiB: 2, replicaCount: 2, storageClass: "shared", allowAddresses: ["192.0.2.0/23"] });`;

function define(declarations: string, { storage = ["a", "b"], generations = {} } = {}) {
  const listed = (names: string[]) => names.map((name) => ({ name, address: hosts.addresses[name] }));
  const settings = {
    ssh: { user: "deployer", identityFile: "key" },
    pools: { master: listed(["m"]), store: listed(storage) },
  };
  const claim = {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "notes" },
    spec: { storageClassName: "shared", accessModes: ["ReadWriteMany"], resources: { requests: { storage: "1Gi" } } },
  };
  return project.define(`
    const provider = new ProviderSelector(stack, "provider", { name: "hosts", hosts: ${JSON.stringify(settings)} });
    const cluster = new Cluster(stack, "vol", { provider, kubernetesVersion: "${VERSION}" });
    new Master(stack, "master", { cluster, schedulable: true });
    new Minions(stack, "store", { cluster, storage: true, generations: ${JSON.stringify(generations)} });
    // Its image cannot be had offline, so a chart with no pod stands in for it.
    new MetricsServer(stack, "metrics", { cluster, source: "chart" });
    new Manifest(stack, "claim", { cluster, objects: [${JSON.stringify(claim)}] });
    ${declarations}`);
}

/** Gluster looks up each peer's name, which takes 20 s where no name server answers. */
function teachNames(host: string) {
  const lines = Object.entries(hosts.addresses).map(([name, address]) => `${address} ${name}.example.test`);
  return hosts.run(host, `echo '${lines.join("\n")}' >>/etc/hosts`);
}

function send(object: object, ...command: string[]) {
  project.write("object.json", JSON.stringify(object));
  return project.kubectl(...command, "--filename=object.json");
}

/** Starts a pod of an ordinary user in the claimed volume. */
function startPod(name: string, node: string, script: string) {
  const container = { name, image: SMOKE_IMAGE, command: ["/bin/busybox", "sh", "-ec", script] };
  const spec = {
    nodeSelector: { "kubernetes.io/hostname": node },
    restartPolicy: "Never",
    securityContext: { runAsUser: 1000 },
    containers: [{ ...container, volumeMounts: [{ name: "notes", mountPath: "/notes" }] }],
    volumes: [{ name: "notes", persistentVolumeClaim: { claimName: "notes" } }],
  };
  return send({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec }, "create");
}

async function outputOf(pod: string) {
  await project.kubectl("wait", `pod/${pod}`, "--for=jsonpath={.status.phase}=Succeeded", "--timeout=180s");
  return project.kubectl("logs", pod);
}

async function volumes() {
  const { stdout } = await project.kubeup("volume", "list", "--output=json");
  return Object.fromEntries(JSON.parse(stdout).volumes.map((volume) => [volume.name, volume]));
}

async function refusalOf(...definition: Parameters<typeof define>) {
  await define(...definition).synth();
  const { code, text } = await project.terraform("plan", "-input=false");
  expect(code).toBe(1);
  return text;
}

beforeAll(async () => {
  project.env.PROVIDER_CONFIG = SECRET;
  project.write("chart/Chart.yaml", "apiVersion: v2\nname: stand-in\nversion: 1.0.0\n");
  project.write("chart/templates/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: stand-in }\n");
  succeeded(await project.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", "key"]));
  await hosts.start(project.read("key.pub").trim());
  await Promise.all(Object.keys(hosts.addresses).map(teachNames));
  expect(succeeded(await define(FIRST).apply()).text).toContain("a pod reached a pod on 3 nodes");
  await startPod("writer", "b", "echo precious >/notes/file; /bin/busybox df -k /notes");
});

afterAll(async () => {
  if (process.env.KUBEUP_TEST_KEEP) return console.log(`Kept the cluster of ${project.root}`);
  await hosts.remove();
  project.remove();
});

it("has nothing left to do after a deploy, and no secret in the state or the logs", async () => {
  expect(await project.plannedSteps()).toEqual([]);
  const texts = [project.stateText(), ...project.filesIn("cdktf.out"), ...project.filesIn(".kubeup/vol/runs")];
  expect(texts.filter((text) => text.includes(SECRET) || text.includes("PRIVATE KEY"))).toEqual([]);
});

describe("the kubelets' serving certificates", () => {
  const serialOf = (node: string) =>
    hosts.run(
      "m",
      `answer=$(openssl s_client -connect ${hosts.addresses[node]}:10250 -CAfile /etc/kubernetes/pki/ca.crt -verify_return_error \\
        -verify_ip ${hosts.addresses[node]} </dev/null)
      openssl x509 -noout -serial <<<"$answer"`,
    );

  it("verify against the cluster's CA, and are issued again with no deploy", async () => {
    const serials = await Promise.all(["m", "a", "b"].map(serialOf));
    expect(new Set(serials).size).toBe(3);
    await hosts.run("a", "rm /var/lib/kubelet/pki/kubelet-server-*; systemctl restart kubelet");
    await eventually(120, async () => expect(serials).not.toContain(await serialOf("a")));
  });

  it("are not given to a node that asks for another's address", async () => {
    const request = await hosts.run(
      "a",
      `openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout /dev/null \\
        -subj /O=system:nodes/CN=system:node:a -addext subjectAltName=DNS:a,IP:${hosts.addresses.b} | base64 -w0`,
    );
    const spec = { request, signerName: "kubernetes.io/kubelet-serving", usages: ["digital signature", "server auth"] };
    const object = { apiVersion: "certificates.k8s.io/v1", kind: "CertificateSigningRequest", spec };
    await send({ ...object, metadata: { name: "wrong" } }, "create", "--as=system:node:a", "--as-group=system:nodes");
    await eventually(60, () =>
      hosts.run("m", "journalctl --unit kubeup-certificate-approver | grep 'Left wrong alone'"),
    );
    expect((await project.get("certificatesigningrequest", "wrong")).status).toEqual({});
  });
});

describe("a virtual node", () => {
  const node = (name: string) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: { type: "virtual-kubelet" } },
  });

  it("gets its config, a certificate with its key and the client CA, and none of the cluster's own pods", async () => {
    const script =
      "cd /etc/virtual-kubelet; /bin/busybox cat config $APISERVER_CERT_LOCATION $APISERVER_KEY_LOCATION $APISERVER_CA_CERT_LOCATION";
    const exec = ["exec", "--namespace=kube-system", "deployment/virtual-burst", "--", "/bin/busybox", "sh", "-ec"];
    expect((await project.kubectl(...exec, script)).match(/^only[a-z-]+know|BEGIN [A-Z ]+/g)).toEqual([
      SECRET,
      ...["BEGIN CERTIFICATE", "BEGIN PRIVATE KEY", "BEGIN CERTIFICATE"],
    ]);
    const { status } = await project.get("daemonset", "kube-proxy", "--namespace=kube-system");
    expect(status.desiredNumberScheduled).toBe(3);
  });

  it("has a service account that can register its Node, and no other", async () => {
    await project.kubectl("delete", "node", "burst");
    expect(await send(node("burst"), "create", PROVIDER)).toBe("node/burst created");
    await expect(send(node("other"), "create", PROVIDER)).rejects.toThrow("may change only its own Node");
    await expect(project.kubectl("delete", "pod", "writer", PROVIDER)).rejects.toThrow("may change only its own Node");
    await expect(project.kubectl("create", "secret", "generic", "x", PROVIDER)).rejects.toThrow("forbidden");
  });
});

describe("a replicated volume", () => {
  it("takes a pod's writes, within its size", async () => {
    expect(await outputOf("writer")).toMatch(/\s10485\d\d\s/);
    const { stdout } = succeeded(await project.kubeup("volume", "list"));
    expect(stdout).toMatch(/^data +Bound +default\/notes +shared +1Gi +\d+Mi +Healthy +a,b$/m);
    expect(stdout).toMatch(/^kept +Available +- +replicated +1Gi +\d+Mi +Healthy +a$/m);
  });

  it("keeps its storage nodes and its layout, before Terraform touches anything", async () => {
    expect(await refusalOf(FIRST, { storage: ["a", "m"] })).toContain('b holds data of volume "data", "scratch"');
    expect(await refusalOf(FIRST.replace("replicaCount: 2", "replicaCount: 1"))).toContain(
      "replicaCount cannot change from 2 to 1",
    );
  });

  it("holds a pod back while it is not mounted, and is read on another node after a storage node has stopped", async () => {
    await hosts.run("m", "systemctl stop kubeup-volume-data");
    await project.engine("stop", "--time=0", hosts.container("b"));
    await startPod("reader", "m", "/bin/busybox cat /notes/file; echo later >/notes/other");
    await eventually(60, async () =>
      expect(await project.kubectl("get", "events", "--field-selector=involvedObject.name=reader")).toContain(
        "FailedMount",
      ),
    );
    expect(await hosts.run("m", "ls -A /var/lib/kubeup-volumes/data")).toBe("");
    await hosts.run("m", "systemctl start kubeup-volume-data");
    expect(await outputOf("reader")).toBe("precious");
  });

  it("then keeps the node that holds the last copy", async () => {
    await hosts.reinstall("b");
    await teachNames("b");
    expect(await refusalOf(FIRST, { generations: { a: 1 } })).toContain(
      'a cannot be replaced now, for volume "data": another replica of its files is down',
    );
  });

  it("is copied to the dead node's successor, in a deploy that also resizes it and removes the rest", async () => {
    await hosts.run("a", "echo old >/var/lib/kubeup-volumes/kept/data/file");
    succeeded(await define(LATER, { generations: { b: 1 } }).apply());
    await eventually(120, async () =>
      expect(await hosts.run("b", "cat /var/lib/kubeup-bricks/data.*/data/{file,other}")).toBe("precious\nlater"),
    );
    await eventually(90, async () =>
      expect(await hosts.run("b", "df -k --output=size /var/lib/kubeup-volumes/data/data")).toMatch(/\s20971\d\d$/),
    );
    await eventually(120, async () => expect((await volumes()).data.health).toBe("Healthy"));
    expect(await hosts.run("a", "gluster volume get kubeup-data auth.allow")).toContain("192.0.2.*,192.0.3.*");
    expect(await project.plannedSteps()).toEqual([]);
  });

  it("outlives its code, unless its reclaim policy is Delete", async () => {
    expect(await volumes()).toEqual({
      data: expect.objectContaining({ status: "Bound", sizeGiB: 2 }),
      kept: expect.objectContaining({ status: "Kept" }),
    });
    expect(await hosts.run("a", "cat /var/lib/kubeup-bricks/kept.*/data/file")).toBe("old");
    for (const host of ["a", "b"])
      expect(await hosts.run(host, "ls /var/lib/kubeup-{bricks,volumes}")).not.toContain("scratch");
    const left = await project.kubectl("get", "persistentvolumes,nodes", "--output=name");
    expect(left.split("\n")).toEqual(["persistentvolume/data", "node/a", "node/b", "node/m"]);
  });
});
