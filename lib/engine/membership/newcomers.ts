import { holdsExternalEtcd } from "../../spec/nodes";
import type { ClusterFacts, ProbedNode } from "../cluster/facts";

/** After a restore onto a cluster with other keys, that cluster's minions have to join the restored one. */
function trustsAnotherCa({ isMaster, holdsEtcd, facts }: ProbedNode, lead: ProbedNode | undefined): boolean {
  const [own, wanted] = [facts, lead?.facts].map((found) => found?.certificates?.ca?.fingerprint);
  return !isMaster && !holdsEtcd && own !== undefined && wanted !== undefined && own !== wanted;
}

function hasYetToJoin(node: ProbedNode, cluster: ClusterFacts | undefined): boolean {
  if (!node.facts.membership) return true;
  const isStacked = node.holdsEtcd && !holdsExternalEtcd(node);
  return isStacked && cluster !== undefined && !cluster.etcdMembers.some((member) => member.name === node.name);
}

/** Whether kubeadm has to run on it. */
export function isNewcomer(
  node: ProbedNode,
  cluster: ClusterFacts | undefined,
  speaker: ProbedNode | undefined,
): boolean {
  return hasYetToJoin(node, cluster) || trustsAnotherCa(node, speaker);
}
