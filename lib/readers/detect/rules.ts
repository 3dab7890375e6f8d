import { OWN_PREFIX } from "../../spec/constants";
import { all, annotation, any, field, label, manager, not, scheme, type Sign } from "./signs";

/** A node gets the value of the first row that has a sign on it. */
export interface Rule {
  readonly value: string;
  /** Any one is enough. */
  readonly signs: readonly Sign[];
  /** Set where something else could leave the same signs. */
  readonly inferred?: true;
  /** The row does not count in a cluster of which any node shows this. */
  readonly unlessAny?: Sign;
}

const CONTROL_PLANE = any(
  label("node-role.kubernetes.io/control-plane"),
  label("node-role.kubernetes.io/master"),
  label("kubernetes.io/role", "master"),
);
const INTERSIGHT = label("iks.intersight.cisco.com/version");
const CRI_SOCKET = annotation("kubeadm.alpha.kubernetes.io/cri-socket");
const BANZAI_POOL = label("nodepool.banzaicloud.io/name");
const EKS_BUILD = field("kubeletVersion", "*-eks-*");
const EC2_UUID = field("systemUUID", "ec2*");

// prettier-ignore
export const PROVIDERS: readonly Rule[] = [
  { value: "local", signs: [label(`${OWN_PREFIX}provider`, "local")] },
  { value: "vagrant", signs: [label(`${OWN_PREFIX}provider`, "vagrant")] },
  { value: "amazon", signs: [scheme("aws")] },
  { value: "google", signs: [scheme("gce")] },
  { value: "azure", signs: [scheme("azure")] },
  { value: "cisco", signs: [all(scheme("vsphere"), INTERSIGHT)] },
  { value: "vsphere", signs: [scheme("vsphere")] },
  { value: "kind", signs: [scheme("kind")] },
  { value: "alibaba", signs: [scheme("alicloud"), label("alibabacloud.com/*")] },
  { value: "digitalocean", signs: [scheme("digitalocean")] },
  { value: "equinix", signs: [scheme("equinixmetal"), scheme("packet")] },
  { value: "exoscale", signs: [scheme("exoscale")] },
  { value: "hetzner", signs: [scheme("hcloud"), scheme("hrobot")] },
  { value: "huawei", signs: [scheme("huaweicloud")] },
  { value: "ibm", signs: [scheme("ibm")] },
  { value: "kubevirt", signs: [scheme("kubevirt")] },
  { value: "linode", signs: [scheme("linode")] },
  { value: "metal3", signs: [scheme("metal3")] },
  { value: "openstack", signs: [scheme("openstack")] },
  { value: "oracle", signs: [scheme("oci"), field("providerID", "ocid1.*")] },
  { value: "proxmox", signs: [scheme("proxmox")] },
  { value: "scaleway", signs: [scheme("scaleway")] },
  { value: "tencent", signs: [scheme("qcloud"), scheme("tencentcloud")] },
  { value: "upcloud", signs: [scheme("upcloud")] },
  { value: "vultr", signs: [scheme("vultr")] },

  // k3s and RKE2 put their own name in the provider id, and a cluster with no cloud controller has none.
  { value: "amazon", inferred: true, signs: [field("kernelVersion", "*-aws"), label("topology.ebs.csi.aws.com/zone")] },
  { value: "amazon", inferred: true, signs: [field("name", "*.ec2.internal"), field("name", "*.compute.internal")] },
  { value: "google", inferred: true, signs: [field("kernelVersion", "*-gcp"), label("topology.gke.io/zone")] },
  { value: "azure", inferred: true, signs: [field("kernelVersion", "*-azure"), label("kubernetes.azure.com/*")] },
  // One UUID in 4,096 starts so by chance.
  { value: "amazon", inferred: true, signs: [all(EC2_UUID, field("name", "ip-*"))] },
  { value: "amazon", inferred: true, signs: [EC2_UUID], unlessAny: not(EC2_UUID) },
];

// prettier-ignore
export const DISTRIBUTIONS: readonly Rule[] = [
  { value: "OPENSHIFT", signs: [label("node.openshift.io/os_id"), annotation("machineconfiguration.openshift.io/*")] },
  { value: "TALOS", signs: [field("osImage", "Talos*"), annotation("talos.dev/*")] },
  { value: "K0S", signs: [field("kubeletVersion", "*+k0s*"), field("kubeletVersion", "*-k0s*"), label("node.k0sproject.io/role")] },
  { value: "RKE2", signs: [field("kubeletVersion", "*+rke2*"), annotation("rke2.io/*"), scheme("rke2")] },
  { value: "K3S", signs: [field("kubeletVersion", "*+k3s*"), field("kubeletVersion", "*-k3s*"), annotation("k3s.io/*"), scheme("k3s")] },
  { value: "RKE", signs: [annotation("rke.cattle.io/*")] },
  { value: "KOPS", signs: [label("kops.k8s.io/*")] },
  { value: "MICROK8S", signs: [label("microk8s.io/cluster")] },

  // These run kubeadm, so they come before it.
  { value: "KUBEUP", signs: [label(`${OWN_PREFIX}pool`)] },
  { value: "KIND", signs: [scheme("kind")] },
  { value: "MINIKUBE", signs: [label("minikube.k8s.io/*")] },
  { value: "IKS", signs: [INTERSIGHT] },
  { value: "PKE", signs: [all(BANZAI_POOL, CRI_SOCKET), all(BANZAI_POOL, manager("kubeadm"))] },
  { value: "KUBEADM", signs: [CRI_SOCKET, manager("kubeadm")] },

  { value: "EKS", signs: [label("eks.amazonaws.com/nodegroup"), label("eks.amazonaws.com/compute-type"), label("alpha.eksctl.io/*")] },
  // EKS Distro gives self-managed clusters the same build. EKS itself shows no control plane.
  { value: "EKS", signs: [all(EKS_BUILD, scheme("aws"))], unlessAny: all(EKS_BUILD, CONTROL_PLANE) },
  { value: "GKE", signs: [label("cloud.google.com/gke-nodepool"), all(field("kubeletVersion", "*-gke.*"), scheme("gce"))] },
  { value: "AKS", signs: [label("kubernetes.azure.com/cluster", "MC_*"), label("kubernetes.azure.com/node-image-version")] },
  // The self-managed aks-engine sets this label too.
  { value: "AKS", inferred: true, signs: [all(label("agentpool"), scheme("azure"))], unlessAny: CONTROL_PLANE },

  // From 1.34 these two labels on a master are all that kubeadm leaves in kubectl's usual output.
  { value: "KUBEADM", inferred: true, signs: [all(label("node-role.kubernetes.io/control-plane", ""), label("node.kubernetes.io/exclude-from-external-load-balancers", ""))] },
];
