export const VIRTUAL_NODE_LABELS = { type: "virtual-kubelet" };

/**
 * A pod's affinity, for what tolerates every taint. A DaemonSet's pod on a virtual node never works, and so would stall
 * each rollout.
 */
export const OFF_VIRTUAL_NODES = {
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [
        { matchExpressions: [{ key: "type", operator: "NotIn", values: [VIRTUAL_NODE_LABELS.type] }] },
      ],
    },
  },
};

/** The name of a provider's service account, and of its other objects. */
export function virtualNodeAccount(release: string): string {
  return `virtual-${release}`;
}
