import type { Node } from "../spec/nodes";
import { undoKubeadm } from "./cluster/undo-kubeadm";
import { withdrawKeys } from "./keys/withdraw";
import { ROUTE_PROTOCOL, UNITS } from "./layout";
import { probeNode } from "./probe/node";
import type { Session } from "./session";
import { writeHostsEntries } from "./steps/update-hosts-file";
import { unmount } from "./storage/mounts";

/**
 * Gives back a machine that outlives the cluster. One that this cluster never claimed is left as it is.
 * @param comesBack whether it is to join again
 */
export function resetNode(session: Session, node: Node, comesBack = false): Promise<void> {
  return session.timed("reset", `Reset ${node.name}`, async () => {
    const shell = session.shell(node, "reset");
    const facts = await probeNode(shell, true);
    const { claim, hostsEntries, storage } = facts;
    // An earlier reset may have left the keys.
    if (!claim) await withdrawKeys(session, shell, facts, comesBack);
    if (claim?.uid !== session.spec.uid)
      return session.notice(`${node.name} does not belong to this cluster, so it was left alone.`);
    await undoKubeadm(shell);
    await unmount(shell, Object.keys(storage.mounts));
    // One that joins again takes up its bricks where it left them.
    if (storage.owner === claim.uid) await shell.run("storage/leave", { FORGET: !comesBack });
    if (hostsEntries) await writeHostsEntries(shell, []);
    const { keepsRuntime = false } = claim;
    await shell.run("reset-node", {
      UNITS: Object.values(UNITS).filter((unit) => !keepsRuntime || unit !== UNITS.containerd),
      ROUTE_PROTOCOL,
      KEEPS_RUNTIME: keepsRuntime,
    });
    await withdrawKeys(session, shell, facts, comesBack);
  });
}
