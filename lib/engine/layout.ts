// Where things are on a node.

export { BALANCER_PORT } from "../spec/constants";
export const KUBELET_PORT = 10250;
export const ETCD_PORTS = [2379, 2380] as const;

/** kubeadm makes no manifest or certificate for an etcd that it is told is external. This file says that it is local. */
export const ETCD_CONFIG = "/etc/kubeup/kubeadm-etcd.yaml";

export const CRI_SOCKET = "unix:///run/containerd/containerd.sock";

/** Snapshots, and what a restore has replaced. It outlasts the cluster. */
export const BACKUPS_FOLDER = "/var/backups/kubeup";

export const SNAPSHOTS_FOLDER = `${BACKUPS_FOLDER}/snapshots`;

/** On each master: the assets of the deployed spec. */
export const ASSETS_FOLDER = "/var/lib/kubeup/assets";

/** Marks the routes of the built-in pod network in the kernel's table. No routing daemon uses the number. */
export const ROUTE_PROTOCOL = 213;

/** Ends each line that the engine keeps in /etc/hosts. */
export const HOSTS_FILE_MARK = "# kubeup";

/** The units of every node, in the order in which they start. */
export const UNITS = {
  kernel: "kubeup-kernel.service",
  firewall: "kubeup-firewall.service",
  balancer: "kubeup-balancer.service",
  podNetwork: "kubeup-pod-network.service",
  containerd: "containerd.service",
  kubelet: "kubelet.service",
} as const;

/** One of those, or a further one of the engine's own, which starts after them. */
export type Unit = (typeof UNITS)[keyof typeof UNITS] | `kubeup-${string}.${"service" | "timer"}`;

export const FIREWALLD = "firewalld.service";
export const OTHER_RUNTIME_UNITS = ["docker.service", "crio.service", "k3s.service", "k3s-agent.service"];

/** Paths whose presence the probe reports. */
export const SIGNS = {
  kubeletCredentials: "/etc/kubernetes/kubelet.conf",
  kubeletServingCertificate: "/var/lib/kubelet/pki/kubelet-server-current.pem",
  pki: "/etc/kubernetes/pki/ca.crt",
  etcdData: "/var/lib/etcd/member",
  unfinishedRenewal: "/var/lib/kubeup/renewing",
  unfinishedRestore: "/etc/kubeup/restoring",
  containerResolvConf: "/run/kubeup/pod-resolv.conf",
  resolvedResolvConf: "/run/systemd/resolve/resolv.conf",
} as const;
