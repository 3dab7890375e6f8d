import type { Node } from "../../spec/nodes";
import type { Shell } from "../transport/shell";

/** Waits until the control plane and the etcd member on this node, or those of them that `runs` names, are healthy. */
export async function awaitHealthy(
  shell: Shell,
  runs: Pick<Node, "isMaster" | "holdsEtcd"> = shell.node,
): Promise<void> {
  const values = { ADDRESS: shell.node.address, IS_MASTER: runs.isMaster, HOLDS_ETCD: runs.holdsEtcd };
  await shell.run("cluster/await-healthy", values);
}
