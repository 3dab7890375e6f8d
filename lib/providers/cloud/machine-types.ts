import { isToken } from "../../terraform/text";
import type { PoolRequest } from "../provider";

export interface MachineType {
  readonly name: string;
  readonly cpus: number;
  readonly memoryMiB: number;
}

type Shape = Pick<PoolRequest, "cpus" | "memoryMiB">;

export const DEFAULT_DISK_SIZE_GIB = 50;

const DEFAULT_SHAPE = { cpus: 2, memoryMiB: 4096 };

/** The type with the fewest processors, then the least memory, that is large enough. */
export function smallestType(types: readonly MachineType[], shape: Shape): string | undefined {
  const { cpus = DEFAULT_SHAPE.cpus, memoryMiB = DEFAULT_SHAPE.memoryMiB } = shape;
  return types
    .filter((type) => type.cpus >= cpus && type.memoryMiB >= memoryMiB)
    .sort((a, b) => a.cpus - b.cpus || a.memoryMiB - b.memoryMiB)[0]?.name;
}

/** For a pool that names no type. */
export function machineTypeProblems(cloud: string, types: readonly MachineType[], shape: Shape): string[] {
  const fix = `Name a type in ${cloud}.machineType.`;
  if (isToken(shape.cpus) || isToken(shape.memoryMiB)) {
    return [`cpus and memoryMiB choose the machine type, so they cannot be tokens. ${fix}`];
  }
  if (smallestType(types, shape) !== undefined) return [];
  const { cpus = DEFAULT_SHAPE.cpus, memoryMiB = DEFAULT_SHAPE.memoryMiB } = shape;
  return [`no general-purpose machine type has ${cpus} cpus and ${memoryMiB} MiB. ${fix}`];
}
