import { isDeepStrictEqual } from "node:util";
import { OWN_PREFIX } from "../../spec/constants";
import { taintIdentity } from "../../spec/labels";
import { NO_LOAD_BALANCERS } from "../../spec/nodes";
import type { TaintSpec } from "../../spec/schema";
import type { NodeObject } from "../cluster/objects";
import type { PlannedNode } from "../cluster/situation";
import { CRI_SOCKET } from "../ssh/paths";

/** These list what the engine set, so that it removes its own labels and taints and nobody else's. */
const OWN_LABELS = `${OWN_PREFIX}labels`;
const OWN_TAINTS = `${OWN_PREFIX}taints`;

/** The id of the machine that registered the Node. */
export const MACHINE_ANNOTATION = `${OWN_PREFIX}machine`;

/** On a Node that was cordoned in order to leave. */
export const LEAVING = `${OWN_PREFIX}leaving`;
/** kubeadm 1.33 sets it only at a join and needs it for the upgrade, so a Node that has registered again would lack it. */
const CRI_SOCKET_ANNOTATION = "kubeadm.alpha.kubernetes.io/cri-socket";

function taintTexts(taints: readonly TaintSpec[] = []): string[] {
  return taints.map((taint) => `${taintIdentity(taint)}=${taint.value ?? ""}`).sort();
}

/** The Node with the spec's labels, taints and pod range, or nothing if it has them already. */
export function withNodeSettings(
  object: NodeObject,
  node: Pick<PlannedNode, "id" | "isMaster" | "labels" | "taints" | "podCidr">,
): NodeObject | undefined {
  const { metadata, spec } = object;
  const listed = (annotation: string): string[] => metadata.annotations?.[annotation]?.split(",") ?? [];
  const ownTaints = node.taints.map(taintIdentity);
  const replacedTaints = [...listed(OWN_TAINTS), ...ownTaints];

  const othersLabels = Object.entries(metadata.labels ?? {}).filter(([key]) => !listed(OWN_LABELS).includes(key));
  // Once, as kubeadm would, so that it stays the user's to take off.
  const first = node.isMaster && !metadata.annotations?.[MACHINE_ANNOTATION] && { [NO_LOAD_BALANCERS]: "" };
  const labels = { ...first, ...Object.fromEntries(othersLabels), ...node.labels };
  const taints = [
    ...(spec.taints ?? []).filter((taint) => !replacedTaints.includes(taintIdentity(taint))),
    ...node.taints,
  ];
  const { [LEAVING]: wasToLeave, ...earlier } = metadata.annotations ?? {};
  const annotations = {
    ...(object.status.nodeInfo?.kubeletVersion.startsWith("v1.33.") && { [CRI_SOCKET_ANNOTATION]: CRI_SOCKET }),
    ...earlier,
    [MACHINE_ANNOTATION]: node.id,
    [OWN_LABELS]: Object.keys(node.labels).sort().join(","),
    [OWN_TAINTS]: ownTaints.sort().join(","),
  };
  const podRange = node.podCidr && !spec.podCIDR ? { podCIDR: node.podCidr, podCIDRs: [node.podCidr] } : undefined;

  const before = [{ ...metadata.labels }, { ...metadata.annotations }, taintTexts(spec.taints)];
  if (!podRange && isDeepStrictEqual(before, [labels, annotations, taintTexts(taints)])) return undefined;
  return {
    ...object,
    metadata: { ...metadata, labels, annotations },
    spec: { ...spec, ...podRange, taints, ...(wasToLeave && { unschedulable: false }) },
  };
}
