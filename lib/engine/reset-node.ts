import type { Node } from "../spec/nodes";
import { undoKubeadm } from "./cluster/undo-kubeadm";
import { ROUTE_PROTOCOL, UNITS } from "./layout";
import { probeNode } from "./probe/node";
import type { Session } from "./session";
import { writeHostsEntries } from "./steps/update-hosts-file";

/** Gives back a machine that outlives the cluster. One that this cluster never claimed is left as it is. */
export function resetNode(session: Session, node: Node): Promise<void> {
  return session.timed("reset", `Reset ${node.name}`, async () => {
    const shell = session.shell(node, "reset");
    const { claim, hostsEntries } = await probeNode(shell, true);
    if (claim?.uid !== session.spec.uid)
      return session.notice(`${node.name} does not belong to this cluster, so it was left alone.`);
    await undoKubeadm(shell);
    if (hostsEntries) await writeHostsEntries(shell, []);
    const { keepsRuntime = false } = claim;
    await shell.run("reset-node", {
      UNITS: Object.values(UNITS).filter((unit) => !keepsRuntime || unit !== UNITS.containerd),
      ROUTE_PROTOCOL,
      KEEPS_RUNTIME: keepsRuntime,
    });
  });
}
