import { shown } from "../support/words";
import { MAX_MASTERS, MAX_NODES, MINIMUM_SHAPE } from "./constants";
import type { IsPending } from "./labels";
import type { PoolSpec, Role } from "./schema";

export type Shape = Pick<PoolSpec, "cpus" | "memoryMiB" | "diskSizeGiB">;

export function countProblems(count: number): string[] {
  if (Number.isInteger(count) && count >= 0 && count <= MAX_NODES) return [];
  return [`count ${shown(count)} is not valid. Use a whole number from 0 to ${MAX_NODES}.`];
}

export function shapeProblems(role: Role, shape: Shape, isPending: IsPending): string[] {
  return (["cpus", "memoryMiB", "diskSizeGiB"] as const).flatMap((prop) => {
    const value = shape[prop];
    const least = MINIMUM_SHAPE[role][prop];
    if (value === undefined || isPending(value)) return [];
    if (!Number.isInteger(value)) return [`${prop} ${shown(value)} is not a whole number. Use ${least} or more.`];
    return value < least ? [`${prop} ${value} is too small to run a ${role}. Use ${least} or more.`] : [];
  });
}

export function clusterSizeProblems(masters: number, nodes: number): string[] {
  const problems: string[] = [];
  if (masters === 0) {
    problems.push('the cluster has no master. Add one: new Master(this, "master", { cluster }).');
  } else if (masters > MAX_MASTERS) {
    problems.push(`${masters} masters are too many, since etcd slows with each. Use 1, 3, 5 or ${MAX_MASTERS}.`);
  } else if (masters % 2 === 0) {
    problems.push(
      `${masters} masters survive no more failures than ${masters - 1}, since etcd needs a majority. ` +
        `Use ${masters - 1} or ${masters + 1}.`,
    );
  }
  if (nodes > MAX_NODES) problems.push(`${nodes} nodes are over Kubernetes' limit of ${MAX_NODES}. Split the cluster.`);
  return problems;
}
