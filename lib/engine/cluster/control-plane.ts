import type { Node } from "../../spec/nodes";
import type { StaticPod } from "../components/components";
import { performTrial } from "../components/trial";
import type { Shell } from "../transport/shell";

export { CONTROL_PLANE } from "../components/components";

/** Has kubeadm make the pod's manifest again. If it differs the pod is restarted, and put back if it does not start. */
export function rewriteManifest(shell: Shell, pod: StaticPod): Promise<void> {
  return performTrial(shell, { components: [pod], forced: [], changed: [], obsolete: [] });
}

/** Waits until the control plane and the etcd member on this node, or those of them that `runs` names, are healthy. */
export async function awaitHealthy(
  shell: Shell,
  runs: Pick<Node, "isMaster" | "holdsEtcd"> = shell.node,
): Promise<void> {
  const values = { ADDRESS: shell.node.address, IS_MASTER: runs.isMaster, HOLDS_ETCD: runs.holdsEtcd };
  await shell.run("cluster/await-healthy", values);
}
