import { isVital, type Node } from "../spec/nodes";
import { hasExternalEtcd } from "../spec/outline";
import type { Spec } from "../spec/schema";
import { KubeupError } from "../support/errors";
import { drain } from "./cluster/drain";
import { type EtcdMember, isMemberOn, removeMember } from "./cluster/etcd";
import { Kubectl } from "./cluster/kubectl";
import { withLock } from "./cluster/lock";
import { removalProblem, strandingProblem } from "./cluster/quorum";
import { undoKubeadm } from "./cluster/undo-kubeadm";
import { leadOf } from "./lead";
import { survey, type Survey } from "./probe/survey";
import type { Session } from "./session";
import type { Shell } from "./transport/shell";

/** @param own absent if the machine is dead */
async function retire(lead: Shell, member: EtcdMember | undefined, own: Shell | undefined): Promise<void> {
  if (own?.node.isMaster) await own.run("cluster/stop-api-server", { ADDRESS: own.node.address });
  if (member) await removeMember(lead, member);
  if (own) await undoKubeadm(own);
}

/** Terraform's `-replace` gets here without passing the gate. */
export function leavingProblem(spec: Spec, node: Node, found: Survey): string | undefined {
  const { name } = node;
  const { master, cluster } = leadOf(found);
  const isMember = cluster.etcdMembers.some((member) => isMemberOn(node, member));
  const asLastMaster =
    master.name === name ? `${name} is the last master that works. Add a master, or bring one back, first.` : undefined;
  if (!hasExternalEtcd(spec))
    return (isMember ? removalProblem(name, cluster.etcdMembers, found.nodes) : undefined) ?? asLastMaster;
  if (asLastMaster) return asLastMaster;
  if (!isMember) return undefined;
  return (
    removalProblem(name, cluster.etcdMembers, found.nodes, "etcd member") ??
    strandingProblem(name, cluster.etcdMembers, found.nodes)
  );
}

/** Takes a node out of the cluster, ahead of its machine's end. The node itself may be dead. */
export function removeNode(session: Session, name: string): Promise<void> {
  return withLock(session, async () => {
    const node = session.node(name);
    // The first to answer leads, and it should be one that stays.
    const asked = node.holdsEtcd ? session.nodes.filter(isVital) : [...session.masters];
    asked.sort((a, b) => Number(a === node) - Number(b === node));
    const found = await survey(session, { nodes: asked, holdsLock: true });
    const wasNeverFounded = found.failures.size === 0 && found.nodes.every(({ facts }) => !facts.membership);
    if (wasNeverFounded) return;
    const { master, cluster } = leadOf(found);
    const member = cluster.etcdMembers.find((candidate) => isMemberOn(node, candidate));
    const problem = leavingProblem(session.spec, node, found);
    if (problem) throw new KubeupError("refused", problem);

    const kubectl = new Kubectl(session.shell(master, "remove"));
    const wasCordoned = cluster.nodes.get(name)?.spec.unschedulable ?? false;
    await session.timed("drain", `Drain ${name}`, () => drain(kubectl, session.spec, name, wasCordoned));
    if (member ?? isVital(node)) {
      const isOurs = found.nodes.some((probed) => probed.name === name && probed.facts.claim?.uid === session.spec.uid);
      const own = isOurs ? session.shell(node, "remove") : undefined;
      const title = `Take ${name} out of ${member ? "etcd" : "the control plane"}`;
      await session.timed("leave-etcd", title, () => retire(kubectl.shell, member, own));
    }
    await session.timed("remove", `Delete the Node ${name}`, () =>
      kubectl.run(["delete", "node", name, "--ignore-not-found"]),
    );
  });
}
