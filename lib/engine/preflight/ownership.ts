import { changedSettings, etcdPlaceProblems, foundingSettings } from "../../spec/edits";
import { holdsExternalEtcd } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import { authorityProblems } from "../certificates/authority";
import { isMemberOn } from "../cluster/etcd";
import { hasKubeadmTraces } from "../cluster/undo-kubeadm";
import { SIGNS } from "../layout";
import { isMember, type ProbedNode, type Survey } from "../probe/survey";

/** Why this cluster may not touch a machine, if it may not. */
export function ownershipProblem({ name, facts }: ProbedNode, spec: Spec): string | undefined {
  const { claim } = facts;
  if (claim && claim.uid !== spec.uid) {
    const which =
      claim.cluster === spec.name ? `another cluster named "${claim.cluster}"` : `the cluster "${claim.cluster}"`;
    return `${name}: it belongs to ${which} (uid ${claim.uid}). Remove it from that cluster first, or use another machine.`;
  }
  if (claim || !hasKubeadmTraces(facts)) return undefined;
  return `${name}: it already runs Kubernetes, or has. If that cluster no longer needs it, run \`kubeadm reset\` on it.`;
}

/** Blank masters look the same on the first day and after all were lost, so founding takes a permission. */
export function foundingProblems(spec: Spec, { nodes, failures }: Survey, mayFound: boolean): string[] {
  const restoring = nodes.find(({ facts }) => facts.paths.includes(SIGNS.unfinishedRestore));
  if (restoring) return [`${restoring.name}: a restore did not finish. Run \`kubeup restore\` again.`];
  const members = nodes.filter((node) => isMember(node, spec));
  const founded = members.find((node) => node.isMaster)?.facts.membership;
  if (founded) {
    const moved = etcdPlaceProblems(founded.hasExternalEtcd ?? false, spec);
    return [...changedSettings(founded.settings, foundingSettings(spec)), ...moved];
  }
  if (failures.size > 0) return [];
  if (members.length > 0) {
    return [
      `no master holds the cluster, but ${members[0]?.name} has joined it. Bring a master back, or restore a backup onto these masters with \`kubeup restore <file>\`. Without one, destroy the cluster and deploy it again.`,
    ];
  }
  if (mayFound) return authorityProblems(spec);
  return [
    "no master holds the cluster. Restore a backup with `kubeup restore <file>`. If there is none, or the data was never there, start an empty cluster with `kubeup apply --found`.",
  ];
}

function externalEtcdProblems({ nodes, cluster, failures }: Survey): string[] {
  const withData = nodes.filter((node) => node.holdsEtcd && node.facts.paths.includes(SIGNS.etcdData));
  if (!cluster) {
    const isFounded = nodes.some((node) => node.isMaster && node.facts.membership);
    return isFounded && failures.size === 0 && withData.length === 0
      ? ["no etcd member has the cluster's data. Bring one back, or run `kubeup restore <file>`."]
      : [];
  }
  const unlisted = withData.filter((node) => !cluster.etcdMembers.some((member) => isMemberOn(node, member)));
  if (unlisted.length === 0 || unlisted.length * 2 < withData.length) return [];
  return [
    `etcd does not list ${unlisted.map(({ name }) => name).join(", ")}, which hold data. Find out which side holds the ` +
      "cluster's. On each machine of the other side, delete /etc/kubernetes/manifests/etcd.yaml and then " +
      `${SIGNS.etcdData}, and it will be added again.`,
  ];
}

/**
 * A master that etcd does not list is wiped and joined again. But a first master that has lost its data starts an empty
 * etcd which lists only itself, and believing that one would wipe every real copy.
 */
export function etcdProblems(survey: Survey): string[] {
  const { nodes, cluster } = survey;
  if (nodes.some(holdsExternalEtcd)) return externalEtcdProblems(survey);
  if (!cluster) return [];
  const joined = nodes.filter((node) => node.holdsEtcd && node.facts.membership).map((node) => node.name);
  const unlisted = joined.filter((name) => !cluster.etcdMembers.some((member) => member.name === name));
  if (unlisted.length * 2 < joined.length) return [];
  return [
    `${cluster.master}: its etcd does not list ${unlisted.join(", ")}, so it may have lost its data and started empty. ` +
      "Find out which side holds the cluster's data. On each master of the other side, run `kubeadm reset` and delete " +
      "/etc/kubeup/membership.json, and it will be joined again.",
  ];
}
