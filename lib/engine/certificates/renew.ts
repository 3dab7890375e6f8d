import { DEFAULT_LIFETIME_DAYS } from "../../spec/certificates";
import type { Node } from "../../spec/nodes";
import { hasExternalEtcd } from "../../spec/outline";
import type { Spec } from "../../spec/schema";
import { KUBEADM_CONFIG } from "../config/kubeadm";
import { ETCD_CONFIG } from "../layout";
import type { ProbedNode } from "../probe/survey";
import type { Values } from "../transport/script";
import type { Shell } from "../transport/shell";
import { issueKubeconfig } from "./issue";

const HOUR = 3600;

export function lifetimeSeconds({ certificates }: Spec): number {
  return (certificates?.lifetimeDays ?? DEFAULT_LIFETIME_DAYS.lifetimeDays) * 24 * HOUR;
}

/** A certificate with more left than this was made under a longer lifetime, or by a clock that was wrong. */
export function longestSeconds(spec: Spec): number {
  return lifetimeSeconds(spec) + HOUR;
}

/** What `certificates/renew` must know, whoever runs it. */
export function renewalValues({ name, address }: Node, spec: Spec, masters: readonly Node[]): Values {
  return {
    // With the other, kubeadm would pass over the certificates that etcd's CA signs.
    CONFIG: hasExternalEtcd(spec) ? ETCD_CONFIG : KUBEADM_CONFIG,
    NODE_NAME: name,
    ADDRESS: address,
    OTHER_MASTERS: masters.filter((master) => master.name !== name).map((master) => master.address),
    LIFETIME_SECONDS: lifetimeSeconds(spec),
    LONGEST_SECONDS: longestSeconds(spec),
  };
}

/** Call it under the lock, for one master at a time. */
export async function renewMaster(master: Shell, spec: Spec, masters: readonly Node[]): Promise<void> {
  await master.run("certificates/renew", {
    ...renewalValues(master.node, spec, masters),
    FORCE: true,
    HOLDS_LOCK: true,
  });
}

/** A kubelet renews its own certificate, unless its machine was off until that had expired. */
export function hasLapsedKubelet({ facts }: ProbedNode): boolean {
  return facts.membership !== undefined && (facts.certificates?.kubelet?.secondsLeft ?? Infinity) <= 0;
}

/** Lends the kubelet a short-lived identity, with which it asks for a certificate for a key of its own. */
export async function readmitKubelet(master: Shell, node: Shell): Promise<void> {
  const user = { name: `system:node:${node.node.name}`, groups: ["system:nodes"], seconds: HOUR };
  await node.run("certificates/readmit-kubelet", {}, { input: await issueKubeconfig(master, user) });
}
