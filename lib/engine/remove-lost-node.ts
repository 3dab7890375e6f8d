import { KubeupError } from "../support/errors";
import { survey } from "./probe/survey";
import { removeNode } from "./remove-node";
import type { Session } from "./session";

/** Lets a machine that the user has given up go, even if no cluster is left to take it out of. */
export async function removeLostNode(session: Session, name: string): Promise<void> {
  const asked = session.nodes.filter((node) => node.isMaster || node.name === name);
  const { nodes, cluster } = await survey(session, { nodes: asked });
  if (nodes.some((node) => node.name === name && node.facts.membership && node.facts.claim?.uid === session.spec.uid)) {
    throw new KubeupError(
      "refused",
      `KUBEUP_LOST names ${name}, but it answers and is a member, so it was not removed. Take it off that list, and put ` +
        "its generation back. If only its data is damaged, `kubeup restore` needs no new machine.",
    );
  }
  if (cluster) return removeNode(session, name);
  session.notice(
    `${name} is given up as lost. No master answers for the cluster, so there is nothing to take it out of.`,
  );
}
