import { createHash } from "node:crypto";

const hex = (seed: string, length: number): string => createHash("sha256").update(seed).digest("hex").slice(0, length);

const TIME = "2026-03-01T08:00:00Z";
const RESOURCES = {
  cpu: "4",
  "ephemeral-storage": "83808236Ki",
  "hugepages-2Mi": "0",
  memory: "16069024Ki",
  pods: "58",
};

/** The kubelet lists at most 50. */
const IMAGES = Array.from({ length: 50 }, (_, index) => ({
  names: [
    `registry.example.com/platform/service-${index}@sha256:${hex(`image ${index}`, 64)}`,
    `registry.example.com/platform/service-${index}:v2.${index}.0`,
  ],
  sizeBytes: 90_000_000 - index * 1_000_003,
}));

/** An EKS node as large as kubectl prints one, with its keys in kubectl's order. */
export function fullNode(index: number): object {
  const address = `10.0.${index >> 8}.${index & 255}`;
  const name = `ip-${address.replaceAll(".", "-")}.eu-west-1.compute.internal`;
  const zone = `eu-west-1${"abc"[index % 3]}`;
  const instance = `i-${hex(name, 17)}`;
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: {
      annotations: {
        "alpha.kubernetes.io/provided-node-ip": address,
        "csi.volume.kubernetes.io/nodeid": JSON.stringify({ "ebs.csi.aws.com": instance }),
        "node.alpha.kubernetes.io/ttl": "0",
        "volumes.kubernetes.io/controller-managed-attach-detach": "true",
      },
      creationTimestamp: TIME,
      labels: {
        "beta.kubernetes.io/arch": "amd64",
        "beta.kubernetes.io/instance-type": "m6i.xlarge",
        "beta.kubernetes.io/os": "linux",
        "eks.amazonaws.com/capacityType": "ON_DEMAND",
        "eks.amazonaws.com/nodegroup": "general",
        "eks.amazonaws.com/nodegroup-image": `ami-${hex("image", 17)}`,
        "failure-domain.beta.kubernetes.io/region": "eu-west-1",
        "failure-domain.beta.kubernetes.io/zone": zone,
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "node.kubernetes.io/instance-type": "m6i.xlarge",
        "topology.ebs.csi.aws.com/zone": zone,
        "topology.kubernetes.io/region": "eu-west-1",
        "topology.kubernetes.io/zone": zone,
      },
      name,
      resourceVersion: String(1_000_000 + index),
      uid: hex(instance, 32),
    },
    spec: { providerID: `aws:///${zone}/${instance}` },
    status: {
      addresses: [
        { address, type: "InternalIP" },
        { address: name, type: "Hostname" },
      ],
      allocatable: RESOURCES,
      capacity: RESOURCES,
      conditions: ["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map((type) => ({
        lastHeartbeatTime: TIME,
        lastTransitionTime: TIME,
        message: `kubelet has reported ${type}`,
        reason: `Kubelet${type}`,
        status: type === "Ready" ? "True" : "False",
        type,
      })),
      daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
      images: IMAGES,
      nodeInfo: {
        architecture: "amd64",
        bootID: hex(`boot ${name}`, 32),
        containerRuntimeVersion: "containerd://2.1.4",
        kernelVersion: "6.12.40-64.114.amzn2023.x86_64",
        kubeProxyVersion: "",
        kubeletVersion: "v1.34.1-eks-113cf36",
        machineID: `ec2${hex(`machine ${name}`, 29)}`,
        operatingSystem: "linux",
        osImage: "Amazon Linux 2023",
        systemUUID: `ec2${hex(`machine ${name}`, 29)}`,
      },
    },
  };
}
