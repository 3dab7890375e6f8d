import { API_PORT } from "../../spec/constants";
import type { Node } from "../../spec/nodes";
import { BALANCER_PORT, ETCD_PORTS, KUBELET_PORT } from "../layout";

export interface PortUse {
  readonly port: number;
  readonly user: string;
  readonly on: "masters" | "nodes";
  /** Who connects to it. Absent when only the node itself does. */
  readonly from?: "masters" | "nodes";
}

const PORTS: readonly PortUse[] = [
  { port: API_PORT, user: "the API server", on: "masters", from: "nodes" },
  ...ETCD_PORTS.map((port) => ({ port, user: "etcd", on: "masters", from: "masters" }) as const),
  { port: 2381, user: "etcd's health check", on: "masters" },
  { port: 10257, user: "the controller manager", on: "masters" },
  { port: 10259, user: "the scheduler", on: "masters" },
  { port: KUBELET_PORT, user: "the kubelet", on: "nodes", from: "masters" },
  { port: 10248, user: "the kubelet's health check", on: "nodes" },
  { port: 10249, user: "kube-proxy", on: "nodes" },
  { port: 10256, user: "kube-proxy", on: "nodes" },
  { port: BALANCER_PORT, user: "the node's API balancer", on: "nodes" },
];

export function portsOf(node: Pick<Node, "isMaster">): PortUse[] {
  return PORTS.filter(({ on }) => on === "nodes" || node.isMaster);
}
