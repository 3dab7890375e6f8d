import type { Node } from "../../spec/nodes";
import { probeNode } from "../cluster/survey";
import { UNITS } from "../cluster/units";
import { ROUTE_PROTOCOL } from "../network/facts";
import { writeHostsEntries } from "../network/update-hosts-file";
import { undoKubeadm } from "../node/components/undo-kubeadm";
import { withdrawKeys } from "../node/keys/withdraw";
import { script } from "../ssh/script";
import type { Session } from "../ssh/session";
import { unmount } from "../storage/mounts";
import { stopGluster } from "../storage/remove";

const eraseNode = script(__dirname, "reset-node", { UNITS: "list", ROUTE_PROTOCOL: "number", KEEPS_RUNTIME: "flag" });

/**
 * Gives back a machine that outlives the cluster. One that this cluster never claimed is left as it is.
 * @param comesBack whether it is to join again
 */
export function resetNode(session: Session, node: Node, comesBack = false): Promise<void> {
  return session.timed("reset", `Reset ${node.name}`, async () => {
    const shell = session.shell(node, "reset");
    const facts = await probeNode(session, node, { holdsLock: true });
    const { claim, hostsEntries, storage } = facts;
    // An earlier reset may have left the keys.
    if (!claim) await withdrawKeys(session, shell, facts, comesBack);
    if (claim?.uid !== session.spec.uid)
      return session.notice(`${node.name} does not belong to this cluster, so it was left alone.`);
    await undoKubeadm(shell);
    await unmount(shell, Object.keys(storage.mounts));
    // One that joins again takes up its bricks where it left them.
    if (storage.owner === claim.uid) await stopGluster(shell, { FORGET: !comesBack });
    if (hostsEntries) await writeHostsEntries(shell, []);
    const { keepsRuntime = false } = claim;
    await eraseNode(shell, {
      UNITS: Object.values(UNITS).filter((unit) => !keepsRuntime || unit !== UNITS.containerd),
      ROUTE_PROTOCOL,
      KEEPS_RUNTIME: keepsRuntime,
    });
    await withdrawKeys(session, shell, facts, comesBack);
  });
}
