import type { ProbedNode } from "../probe/survey";
import type { EtcdMember } from "./etcd";

/** Why etcd cannot spare this master's member now, if it cannot. */
export function removalProblem(
  name: string,
  members: readonly EtcdMember[],
  masters: readonly ProbedNode[],
): string | undefined {
  const isHealthy = (member: string | undefined): boolean =>
    masters.some((master) => master.name === member && master.facts.isEtcdHealthy);
  const others = members.filter((member) => member.name !== name && !member.isLearner).map((member) => member.name);
  if (others.length === 0)
    return `${name} is the last master, and holds the only copy of the cluster's data. Add masters first.`;
  const down = others.filter((member) => !isHealthy(member));
  // Removing a dead member costs nothing, as long as a majority is there to agree.
  const isSafe = isHealthy(name) ? down.length === 0 : (others.length - down.length) * 2 > others.length;
  if (isSafe) return undefined;
  return `${name} cannot leave while etcd is down on ${down.join(", ")}. Bring that back or replace it first.`;
}
