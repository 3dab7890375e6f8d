import { holdsExternalEtcd } from "../../spec/nodes";
import { hasExternalEtcd } from "../../spec/outline";
import { type EtcdMember, isMemberOn, removeMember } from "../cluster/etcd";
import { sharePki } from "../cluster/share-pki";
import { SIGNS } from "../layout";
import { hasKubeadmTraces, undoKubeadm } from "../cluster/undo-kubeadm";
import { prepareWatch } from "../components/check";
import { DISCOVERY_FILE, joinConfiguration } from "../config/kubeadm";
import { issueMasterCertificates } from "../etcd/certificates";
import { MemberHost } from "../etcd/member";
import { membershipMark, type PlannedNode, type Situation } from "../situation";
import { nodeStep, type TaskContext, type Work } from "../step";
import { found } from "./found";
import { restoreControlPlane } from "./restore-control-plane";

interface Join extends Work {
  /** What a replaced machine, or a join that did not finish, left behind. */
  readonly staleMembers: readonly EtcdMember[];
  readonly hasStaleNode: boolean;
  readonly needsUndo: boolean;
}

function planJoin(node: PlannedNode, { spec, state, cluster, lead, masters }: Situation): Join | undefined {
  if (!node.isNew || node === lead) return undefined;
  const isStacked = node.isMaster && !hasExternalEtcd(spec);
  const listed = isStacked ? (cluster?.etcdMembers ?? []) : [];
  // etcd takes no new member while it lists one that is down.
  const isLost = (master: PlannedNode): boolean => master.isNew && !master.facts.paths.includes(SIGNS.etcdData);
  const gone = masters.filter((master) => master === node || isLost(master));
  const staleMembers = listed.filter((member) => gone.some((master) => isMemberOn(master, member)));
  const hasStaleNode = cluster?.nodes.has(node.name) ?? false;
  // An external member runs by now, and must keep its data.
  const needsUndo = hasKubeadmTraces(node.facts) && !holdsExternalEtcd(node);
  const first = [
    ...(staleMembers.length > 0 ? ["remove its old etcd member"] : []),
    ...(needsUndo ? ["clear what kubeadm left on it"] : []),
    ...(hasStaleNode ? ["delete its old Node"] : []),
  ];
  const reason = first.length > 0 ? `first ${first.join(", ")}` : "a new machine";
  // In a new cluster one master's API server can start while etcd, which takes one learner at a time, adds the next.
  const atOnce = state === "blank" ? 2 : 1;
  return { reason, inTurn: node.isMaster, atOnce, staleMembers, hasStaleNode, needsUndo };
}

async function runJoin(work: Join, { node, shell, kubectl, tickets, situation }: TaskContext): Promise<void> {
  const watch = await prepareWatch(shell, node, situation);
  // The member goes while it may still be running, since its vote can be needed for its own removal.
  for (const member of work.staleMembers) await removeMember(kubectl.shell, member);
  if (work.needsUndo) await undoKubeadm(shell);
  if (holdsExternalEtcd(node)) await new MemberHost(node, shell, situation).clearJoin();
  if (work.hasStaleNode) await kubectl.run(["delete", "node", node.name, "--ignore-not-found"]);
  if (node.isMaster) await sharePki(kubectl.shell, shell);
  if (node.isMaster && hasExternalEtcd(situation.spec)) await issueMasterCertificates(shell);
  const { token, discovery } = await tickets.get();
  await shell.run("steps/join", {
    ...watch,
    ADDRESS: node.address,
    CONFIGURATION: joinConfiguration(node, situation, token),
    DISCOVERY: discovery,
    DISCOVERY_FILE,
    IS_MASTER: node.isMaster,
    MEMBERSHIP: membershipMark(node, situation),
  });
}

const joining = { after: [found, restoreControlPlane], needsApi: true, run: runJoin };

export const joinMasters = nodeStep({
  ...joining,
  name: "join-masters",
  title: "Join the further masters",
  plan: (node, situation) => (node.isMaster ? planJoin(node, situation) : undefined),
});

export const joinMinions = nodeStep({
  ...joining,
  name: "join-minions",
  title: "Join the minions",
  plan: (node, situation) => (node.isMaster ? undefined : planJoin(node, situation)),
});
