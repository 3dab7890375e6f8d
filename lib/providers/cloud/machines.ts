import type { PoolRequest } from "../provider";

/** By name. It is what the `for_each` of a pool's instances takes. */
export type PlacedMachines = Record<string, { readonly zone: string; readonly generation: number }>;

/** What a cloud tells of each machine. */
export type MachineField = "id" | "zone" | "privateAddress" | "publicAddress" | "publicHost";

/** @param zones by machine name */
export function placedMachines({ generations }: PoolRequest, zones: ReadonlyMap<string, string>): PlacedMachines {
  return Object.fromEntries([...zones].map(([name, zone]) => [name, { zone, generation: generations[name] ?? 0 }]));
}
