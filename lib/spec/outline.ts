import type { NetworkSpec, PoolSpec } from "./schema";

/** The part of a spec that is known when Terraform plans, before any machine exists. Every spec is also one. */
export interface Outline {
  readonly name: string;
  readonly provider: { readonly name: string; readonly fixedSettings?: Readonly<Record<string, string>> };
  readonly kubernetesVersion: string;
  readonly network: NetworkSpec;
  readonly pools: Readonly<Record<string, Pick<PoolSpec, "roles" | "machines">>>;
  readonly machines: Readonly<Record<string, { readonly generation: number }>>;
  /** No spec holds it, since it counts as the code says and not as it was deployed. */
  readonly deletionProtection?: boolean;
}

export function masterNames(outline: Pick<Outline, "pools">): string[] {
  const masterPools = Object.values(outline.pools).filter((pool) => pool.roles.includes("master"));
  return [...new Set(masterPools.flatMap((pool) => pool.machines))];
}
