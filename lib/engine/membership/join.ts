import { holdsExternalEtcd } from "../../spec/nodes";
import { hasExternalEtcd } from "../../spec/outline";
import { SIGNS } from "../cluster/marks";
import { membershipMark, type PlannedNode, type Situation } from "../cluster/situation";
import { type EffectContext, nodeStep, type TaskContext } from "../cluster/step";
import { found } from "../control-plane/found";
import { restoreControlPlane } from "../control-plane/restore";
import type { Work } from "../core/task";
import { MemberHost } from "../etcd/member-host";
import { type EtcdMember, isMemberOn, predictMember, removeMember } from "../etcd/members";
import { prepareWatch, WATCH_INPUTS } from "../node/components/check";
import { DISCOVERY_FILE, joinConfiguration, predictKubeadm } from "../node/components/kubeadm";
import { hasKubeadmTraces, undoKubeadm } from "../node/components/undo-kubeadm";
import { issueMasterCertificates } from "../pki/etcd-member";
import { issueKubeletIdentity, predictRenewal } from "../pki/renew";
import { sharePki } from "../pki/share";
import { script } from "../ssh/script";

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
  // In a new cluster a master needs only the founder, and its API server can start while etcd adds the next learner.
  const early = state === "blank" &&
    node.isMaster && { isEarly: true, yieldsTo: { step: found.name, node: lead.name }, atOnce: 2 };
  return { reason, inTurn: node.isMaster, ...early, staleMembers, hasStaleNode, needsUndo };
}

const kubeadmJoin = script(__dirname, "join", {
  ...WATCH_INPUTS,
  CONFIGURATION: "text",
  IDENTITY: "text",
  DISCOVERY_FILE: "text",
  IS_MASTER: "flag",
  MEMBERSHIP: "text",
});

async function runJoin(work: Join, { node, shell, kubectl, situation }: TaskContext): Promise<void> {
  const watch = await prepareWatch(shell, node, situation);
  // The member goes while it may still be running, since its vote can be needed for its own removal.
  for (const member of work.staleMembers) await removeMember(kubectl.shell, member);
  if (work.needsUndo) await undoKubeadm(shell);
  if (holdsExternalEtcd(node)) await new MemberHost(node, shell, situation).clearJoin();
  if (work.hasStaleNode) await kubectl.run(["delete", "node", node.name, "--ignore-not-found"]);
  if (node.isMaster) await sharePki(kubectl.shell, shell);
  if (node.isMaster && hasExternalEtcd(situation.spec)) await issueMasterCertificates(shell);
  await kubeadmJoin(shell, {
    ...watch,
    CONFIGURATION: joinConfiguration(node, situation),
    IDENTITY: await issueKubeletIdentity(kubectl.shell, node, situation.spec),
    DISCOVERY_FILE,
    IS_MASTER: node.isMaster,
    MEMBERSHIP: membershipMark(node, situation),
  });
}

function predictJoin({ staleMembers }: Join, context: EffectContext): void {
  const { node, situation, next } = context;
  predictKubeadm(context);
  next.setNode(node, { certificates: {} });
  if (node.isMaster) predictRenewal(context, "leaf");
  if (node.isMaster && !hasExternalEtcd(situation.spec))
    predictMember(
      next,
      node,
      staleMembers.map(({ ID }) => ID),
    );
}

const joining = { after: [found, restoreControlPlane], needsApi: true, run: runJoin, effect: predictJoin };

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
