import { API_PORT } from "../../spec/constants";
import { KUBEADM_CONFIG } from "../config/kubeadm";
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
  await master.run("cluster/rewrite-manifest", {
    CONFIG: KUBEADM_CONFIG,
    COMPONENT: component,
    PHASE: phase,
    ADDRESS: address,
    PORT: port,
  });
}

/** Waits until every component on this master is healthy. */
export async function awaitHealthy(master: Shell): Promise<void> {
  await master.run("cluster/await-healthy", { ADDRESS: master.node.address });
}
