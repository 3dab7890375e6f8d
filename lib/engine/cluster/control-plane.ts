import { API_PORT } from "../../spec/constants";
import { holdsExternalEtcd, type Node } from "../../spec/nodes";
import { KUBEADM_CONFIG } from "../config/kubeadm";
import { ETCD_CONFIG } from "../layout";
import type { Shell } from "../transport/shell";

const COMPONENTS = {
  etcd: { port: 2379, phase: ["etcd", "local"] },
  "kube-apiserver": { port: API_PORT, phase: ["control-plane", "apiserver"] },
  "kube-controller-manager": { port: 10257, phase: ["control-plane", "controller-manager"] },
  "kube-scheduler": { port: 10259, phase: ["control-plane", "scheduler"] },
};

/** A master's static pods, but for etcd. */
export const CONTROL_PLANE = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;

export async function rewriteManifest(master: Shell, component: keyof typeof COMPONENTS): Promise<void> {
  const { port, phase } = COMPONENTS[component];
  const address = component === "kube-apiserver" ? master.node.address : "127.0.0.1";
  const isApart = holdsExternalEtcd(master.node);
  await master.run("cluster/rewrite-manifest", {
    CONFIG: isApart && component === "etcd" ? ETCD_CONFIG : KUBEADM_CONFIG,
    NEEDS_DATA: master.node.holdsEtcd && (!isApart || component === "etcd"),
    COMPONENT: component,
    PHASE: phase,
    ADDRESS: address,
    PORT: port,
  });
}

/** Waits until the control plane and the etcd member on this node, or those of them that `runs` names, are healthy. */
export async function awaitHealthy(
  shell: Shell,
  runs: Pick<Node, "isMaster" | "holdsEtcd"> = shell.node,
): Promise<void> {
  const values = { ADDRESS: shell.node.address, IS_MASTER: runs.isMaster, HOLDS_ETCD: runs.holdsEtcd };
  await shell.run("cluster/await-healthy", values);
}
