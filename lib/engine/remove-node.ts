import { KubeupError } from "../support/errors";
import { drain } from "./cluster/drain";
import { type EtcdMember, isMemberOn, removeMember } from "./cluster/etcd";
import { Kubectl } from "./cluster/kubectl";
import { withLock } from "./cluster/lock";
import { removalProblem } from "./cluster/quorum";
import { undoKubeadm } from "./cluster/undo-kubeadm";
import { leadOf } from "./lead";
import { survey } from "./probe/survey";
import type { Session } from "./session";
import type { Shell } from "./transport/shell";

/** @param own absent if the machine is dead */
async function leaveEtcd(lead: Shell, member: EtcdMember, own: Shell | undefined): Promise<void> {
  await own?.run("cluster/stop-api-server", { ADDRESS: own.node.address });
  await removeMember(lead, member);
  if (own) await undoKubeadm(own);
}

/** Takes a node out of the cluster, ahead of its machine's end. It needs only the masters, so the node may be dead. */
export function removeNode(session: Session, name: string): Promise<void> {
  return withLock(session, async () => {
    const node = session.node(name);
    // The first to answer leads, and it should be one that stays.
    const masters = [...session.masters].sort((a, b) => Number(a === node) - Number(b === node));
    const found = await survey(session, { nodes: masters, holdsLock: true });
    const wasNeverFounded = found.failures.size === 0 && found.nodes.every((master) => !master.facts.membership);
    if (wasNeverFounded) return;
    const { master, cluster } = leadOf(found);
    const member = cluster.etcdMembers.find((candidate) => isMemberOn(node, candidate));
    // Terraform's `-replace` gets here without passing the gate.
    const problem = member && removalProblem(name, cluster.etcdMembers, found.nodes);
    if (problem) throw new KubeupError("refused", problem);

    const kubectl = new Kubectl(session.shell(master, "remove"));
    const wasCordoned = cluster.nodes.get(name)?.spec.unschedulable ?? false;
    await session.timed("drain", `Drain ${name}`, () => drain(kubectl, session.spec, name, wasCordoned));
    if (member) {
      const isOurs = found.nodes.some((probed) => probed.name === name && probed.facts.claim?.uid === session.spec.uid);
      const own = isOurs ? session.shell(node, "remove") : undefined;
      await session.timed("leave-etcd", `Take ${name} out of etcd`, () => leaveEtcd(kubectl.shell, member, own));
    }
    await session.timed("remove", `Delete the Node ${name}`, () =>
      kubectl.run(["delete", "node", name, "--ignore-not-found"]),
    );
  });
}
