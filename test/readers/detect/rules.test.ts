import { detectFromNodes } from "../../../lib/readers";
import { DISTRIBUTIONS, PROVIDERS } from "../../../lib/readers/detect/rules";
import { nodesOf } from "../../../lib/spec/nodes";
import { specWith } from "../../helpers/specs";

function node({ name = "n1", id = undefined, labels = {}, annotations = {}, managers = [], ...info } = {}) {
  return {
    metadata: { name, labels, annotations, managedFields: managers.map((manager) => ({ manager })) },
    spec: { providerID: id },
    status: { nodeInfo: { kubeletVersion: "v1.34.3", ...info } },
  };
}

const detect = (...nodes) => detectFromNodes(nodes.map(node));

const AWS = "aws:///eu-west-1a/i-0abc";
const AZURE = "azure:///subscriptions/0/resourceGroups/shop/providers/Microsoft.Compute/virtualMachines/n1";
const GCE = "gce://acme/europe-west1-b/n1";
const KUBEADM = { "kubeadm.alpha.kubernetes.io/cri-socket": "unix:///run/containerd/containerd.sock" };
const MASTER = {
  "node-role.kubernetes.io/control-plane": "",
  "node.kubernetes.io/exclude-from-external-load-balancers": "",
};
const BANZAI = { "nodepool.banzaicloud.io/name": "pool1" };
const EKS_BUILD = "v1.34.1-eks-113cf36";

const PROVIDER_IDS = [
  ["amazon", AWS],
  ["google", GCE],
  ["azure", AZURE],
  ["vsphere", "vsphere://4201"],
  ["kind", "kind://podman/kind/n1"],
  ["alibaba", "alicloud://cn-hangzhou.i-1"],
  ["digitalocean", "digitalocean://1"],
  ["equinix", "equinixmetal://1"],
  ["exoscale", "exoscale://1"],
  ["hetzner", "hcloud://1"],
  ["huawei", "huaweicloud:///1"],
  ["ibm", "ibm://a///b/c"],
  ["kubevirt", "kubevirt://n1"],
  ["linode", "linode://1"],
  ["metal3", "metal3://a/b/c"],
  ["openstack", "openstack:///1"],
  ["oracle", "ocid1.instance.oc1.iad.a"],
  ["proxmox", "proxmox://lab/100"],
  ["scaleway", "scaleway://instance/fr-par-1/1"],
  ["tencent", "qcloud:///1/ins-1"],
  ["upcloud", "upcloud:////1"],
  ["vultr", "vultr://1"],
];

const CLUSTERS = [
  ["EKS", "amazon", { id: AWS, labels: { "eks.amazonaws.com/nodegroup": "a" } }],
  ["EKS", "amazon", { id: AWS, kubeletVersion: EKS_BUILD, labels: BANZAI }],
  ["EKS", null, { id: "eks-hybrid:///eu-west-1/shop/n1", labels: { "eks.amazonaws.com/compute-type": "hybrid" } }],
  ["GKE", "google", { id: GCE, labels: { "cloud.google.com/gke-nodepool": "a", ...BANZAI } }],
  ["GKE", "google", { id: GCE, kubeletVersion: "v1.34.1-gke.1200" }],
  ["AKS", "azure", { id: AZURE, labels: { "kubernetes.azure.com/cluster": "MC_shop_shop_westeurope" } }],
  ["AKS", "azure", { id: AZURE, labels: { agentpool: "a" } }],
  ["PKE", "amazon", { id: AWS, labels: BANZAI, annotations: KUBEADM }],
  ["IKS", "cisco", { id: "vsphere://1", labels: { "iks.intersight.cisco.com/version": "1" }, annotations: KUBEADM }],
  ["OPENSHIFT", "amazon", { id: AWS, labels: { "node.openshift.io/os_id": "rhcos" } }],
  ["KIND", "kind", { id: "kind://docker/kind/n1", annotations: KUBEADM, kernelVersion: "6.8.0-1021-azure" }],
  ["RKE", null, { annotations: { "rke.cattle.io/internal-ip": "10.0.0.1" } }],
  ["RKE2", "amazon", { id: AWS, annotations: { "rke2.io/node-args": "[]", "rke.cattle.io/machine": "a" } }],
  ["RKE2", null, { kubeletVersion: "v1.34.1+rke2r1", containerRuntimeVersion: "containerd://2.1.4-k3s2" }],
  ["K3S", null, { id: "k3s://n1" }],
  ["K3S", "hetzner", { id: "hcloud://1", kubeletVersion: "v1.34.1+k3s1" }],
  ["K0S", null, { kubeletVersion: "v1.34.1+k0s" }],
  ["TALOS", "amazon", { id: AWS, osImage: "Talos (v1.11.2)", labels: MASTER }],
  ["KOPS", "amazon", { id: AWS, labels: { ...MASTER, "kops.k8s.io/instancegroup": "a" } }],
  ["MICROK8S", null, { labels: { "microk8s.io/cluster": "true" } }],
  ["MINIKUBE", null, { labels: { "minikube.k8s.io/name": "minikube" }, annotations: KUBEADM }],
  ["KUBEADM", "amazon", { id: AWS, annotations: KUBEADM }],
  ["KUBEADM", null, { managers: ["kubelet", "kubeadm"] }],
  [null, null, { id: "vmware://1", labels: { agentpool: "a" } }],
];

const OURS = [
  ["local", "local", undefined],
  ["vagrant", "vagrant", undefined],
  ["aws", "amazon", AWS],
  ["gce", "google", GCE],
  ["hosts", null, undefined],
];

test.each(PROVIDER_IDS)("%s is told by the provider id %s, which proves no managed service", (provider, id) => {
  const distribution = provider === "kind" ? "KIND" : null;
  expect(detect({ id })).toMatchObject({ provider, distribution, inferred: [] });
});

test.each(CLUSTERS)("%s on %s: %j", (distribution, provider, given) => {
  expect(detect(given)).toMatchObject({ distribution, provider });
});

test.each(OURS)("the nodes that we make on %s say so", (name, provider, id) => {
  const nodes = nodesOf(specWith({ "provider.name": name })).map(({ labels }) => ({
    id,
    labels,
    annotations: KUBEADM,
  }));
  expect(detect(...nodes)).toMatchObject({ provider, distribution: "KUBEUP", inferred: [] });
});

test("every value in the rules has a case here", () => {
  const tested = [...PROVIDER_IDS, ...CLUSTERS, ...OURS, ["KUBEUP"]].flat();
  expect([...PROVIDERS, ...DISTRIBUTIONS].filter(({ value }) => !tested.includes(value))).toEqual([]);
});

test.each([
  ["amazon", { kernelVersion: "6.8.0-1021-aws" }],
  ["amazon", { systemUUID: "EC2A11F0-0000-0000-0000-000000000000" }],
  ["amazon", { name: "ip-10-0-0-1.ec2.internal" }],
  ["google", { kernelVersion: "6.8.0-1021-gcp" }],
  ["azure", { kernelVersion: "6.8.0-1021-azure" }],
])("k3s is inferred to run on %s from %j", (provider, given) => {
  expect(detect({ id: "k3s://n1", ...given })).toMatchObject({ provider, distribution: "K3S", inferred: ["provider"] });
});

test("one UUID among others that starts with ec2 is chance", () => {
  expect(detect({ systemUUID: "ec2a11f0" }, { systemUUID: "4c4c4544" }).provider).toBeNull();
});

test.each([
  ["kubeadm 1.34, which writes no annotation", [{ labels: MASTER }, {}], "KUBEADM"],
  ["its workers alone", [{}], null],
  ["EKS Distro", [{ labels: MASTER, kubeletVersion: EKS_BUILD }, { kubeletVersion: EKS_BUILD }], "KUBEADM"],
  ["a worker from an EKS image, joined by kubeadm", [{ annotations: KUBEADM, kubeletVersion: EKS_BUILD }], "KUBEADM"],
])("a self-managed cluster on AWS is not EKS: %s", (_, nodes, distribution) => {
  expect(detect(...nodes.map((given) => ({ id: AWS, ...given })))).toMatchObject({ provider: "amazon", distribution });
});

test("a cluster with agent pools and masters of its own is not AKS", () => {
  const master = { id: AZURE, labels: { "kubernetes.io/role": "master" } };
  expect(detect({ id: AZURE, labels: { agentpool: "a" } }, master).distribution).toBeNull();
});

test("nodes that disagree make a mixed answer, in any order, with each side's evidence", () => {
  const nodes = [
    { name: "c" },
    { name: "b", id: AWS },
    { name: "a", id: AWS },
    { name: "d", id: GCE, kubeletVersion: "v1.33.4+k3s1" },
  ];
  const detection = detect(...nodes);
  expect(detection).toMatchObject({ provider: "mixed", distribution: "K3S", version: "mixed", nodeCount: 4 });
  expect(detection.evidence.provider).toEqual([
    { value: "amazon", sign: "providerID aws://*", inferred: false, nodeCount: 2, example: "a" },
    { value: "google", sign: "providerID gce://*", inferred: false, nodeCount: 1, example: "d" },
  ]);
  expect(detect(...nodes.toReversed())).toEqual(detection);
});

test("places come from the labels, the old labels and the provider id, in that order", () => {
  const place = (prefix, region, zone) => ({ [`${prefix}/region`]: region, [`${prefix}/zone`]: zone });
  const old = place("failure-domain.beta.kubernetes.io", "old", "old-1");
  expect(
    detect(
      { id: AWS, labels: { ...old, ...place("topology.kubernetes.io", "new", "new-1") } },
      { labels: old },
      { id: "aws:///us-gov-west-1b/i-1" },
      { id: "aws:///us-west-2-lax-1a/i-1" },
      { id: GCE },
    ),
  ).toMatchObject({
    regions: ["europe-west1", "new", "old", "us-gov-west-1", "us-west-2"],
    zones: ["europe-west1-b", "new-1", "old-1", "us-gov-west-1b", "us-west-2-lax-1a"],
  });
});

test("the version is the kubelets', not kube-proxy's or a virtual node's", () => {
  const virtual = { labels: { type: "virtual-kubelet" }, kubeletVersion: "v1.25.0-vk-mock" };
  expect(detect({ kubeProxyVersion: "v1.20.0" }, virtual).version).toBe("v1.34.3");
});

test("what no node shows is null", () => {
  expect(detectFromNodes([{}])).toMatchObject({
    provider: null,
    distribution: null,
    regions: null,
    zones: null,
    version: null,
  });
});
