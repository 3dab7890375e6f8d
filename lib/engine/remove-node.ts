import { KubeupError } from "../support/errors";
import { drain } from "./cluster/drain";
import { Kubectl } from "./cluster/kubectl";
import { withLock } from "./cluster/lock";
import { leadOf } from "./lead";
import { survey } from "./probe/survey";
import type { Session } from "./session";

/** Takes a node out of the cluster, ahead of its machine's end. It needs only the masters, so the node may be dead. */
export function removeNode(session: Session, name: string): Promise<void> {
  return withLock(session, async () => {
    const found = await survey(session, { nodes: session.masters, holdsLock: true });
    const wasNeverFounded = found.failures.size === 0 && found.nodes.every((master) => !master.facts.membership);
    if (wasNeverFounded) return;
    const { master, cluster } = leadOf(found);
    if (cluster.etcdMembers.some((member) => member.name === name)) {
      throw new KubeupError(
        "refused",
        `${name} is a master, and removing it can cost etcd its quorum. Put it back in the code.`,
      );
    }
    const object = cluster.nodes.get(name);
    if (!object) return;
    const kubectl = new Kubectl(session.shell(master, "remove"));
    await session.timed("drain", `Drain ${name}`, () => drain(kubectl, object));
    await session.timed("remove", `Delete the Node ${name}`, () =>
      kubectl.run(["delete", "node", name, "--ignore-not-found"]),
    );
  });
}
