import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { OwnHosts } from "../helpers/own-hosts";
import { STACK, succeeded } from "../helpers/project";
import { compiled } from "../readers/kismatic/plans";

// The tests share one cluster and run in order.
const project = new LiveProject("old-shop");
const hosts = new OwnHosts({ a: "10.77.0.11", b: "10.77.0.12" });

// The dashboard, metrics-server and Calico have no images offline.
const PLAN = `
cluster:
  name: old_shop
  admin_password: hunter2\t# for the dashboard
  networking:
    pod_cidr_block: 172.16.0.0/16
    service_cidr_block: 172.20.0.0/16
    update_hosts_files: true
  certificates: {expiry: 17520h, ca_expiry: 87600h, apiserver_cert_extra_sans: kube.example.test}
  ssh: {user: deployer, ssh_key: ${project.path("key")}, ssh_port: 22}
  kube_apiserver:
    option_overrides: {event-ttl: 2h, insecure-port: 8080, admission-control: "LimitRanger,Initializers"}
  kubelet:
    option_overrides: {max-pods: 50, cadvisor-port: 0}
docker:
  logs: {driver: json-file, opts: {max-size: 50m, max-file: "1"}}
additional_files:
- {hosts: [worker], source: ${project.path("greeting")}, destination: /srv/}
add_ons:
  dns: {provider: kubedns, options: {replicas: 1}}
  heapster: {disable: true}
  dashbard: {disable: true}
etcd:
  nodes: [{host: Box_A, ip: ${hosts.addresses.a}}]
master:
  nodes: [{host: Box_A, ip: ${hosts.addresses.a}}]
  load_balanced_fqdn: ${hosts.addresses.a}
worker:
  nodes:
  - host: box-b
    ip: ${hosts.addresses.b}
    labels: {tier: web}
    kubelet: {option_overrides: {max-pods: 20}}
`;

const kubectl = (args: string) => hosts.run("a", `kubectl --kubeconfig=/etc/kubernetes/admin.conf ${args}`);

beforeAll(async () => {
  succeeded(await project.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", "key"]));
  await hosts.start(project.read("key.pub").trim());
  for (const name of ["a", "b"]) await eventually(60, () => hosts.run(name, "firewall-cmd --state"));
});

afterAll(async () => {
  await hosts.remove();
  project.remove();
});

describe("a Kismatic plan, imported", () => {
  it("becomes a cluster that passes the smoke test", async () => {
    project.write("greeting", "hello");
    project.write("kismatic-cluster.yaml", PLAN);
    const options = [`--kubernetes-version=${VERSION}`, "--pod-network=routed"];
    const { stdout } = succeeded(await project.kubeup("import", "kismatic-cluster.yaml", ...options));
    project.write("stack.js", compiled(stdout));
    project.write(
      "main.js",
      `const app = new (require("cdktf").App)();
      new (require("./stack").ClusterStack)(app, "${STACK}");
      app.synth();`,
    );
    expect(succeeded(await project.apply()).text).toContain("a pod reached a pod on 2 nodes");
  });

  it("has what the plan said", async () => {
    const columns = "NAME:.metadata.name,PODS:.status.capacity.pods,TIER:.metadata.labels.tier,RANGE:.spec.podCIDR";
    expect(await kubectl(`get nodes --no-headers --output=custom-columns=${columns}`)).toMatch(
      /^box-a +50 +<none> +172\.16\.0\.0\/24\nbox-b +20 +web +172\.16\.1\.0\/24$/,
    );
    expect(await hosts.run("a", "cat /etc/kubernetes/manifests/kube-apiserver.yaml")).toContain("--event-ttl=2h");
    const certificate = "openssl x509 -in /etc/kubernetes/pki/apiserver.crt -noout -ext subjectAltName";
    expect(await hosts.run("a", `${certificate} -checkend ${700 * 86_400}`)).toContain("kube.example.test");
    expect(await hosts.run("b", "cat /srv/greeting")).toBe("hello");
  });

  it("is known by its Nodes, to detect and to status alike", async () => {
    project.write("nodes.yaml", await kubectl("get nodes --output=yaml --show-managed-fields"));
    const detected = JSON.parse(succeeded(await project.kubeup("detect", "nodes.yaml", "--output=json")).stdout);
    expect(detected).toMatchObject({ distribution: "KUBEUP", version: `v${VERSION}`, nodeCount: 2 });
    expect(JSON.parse(succeeded(await project.kubeup("status", "--output=json")).stdout).detected).toEqual(detected);
    expect(succeeded(await project.kubeup("status")).stdout).toMatch(/DISTRIBUTION.*\n.* KUBEUP /);
  });
});
