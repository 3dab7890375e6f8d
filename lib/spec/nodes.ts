import { OWN_PREFIX } from "./constants";
import { taintIdentity } from "./labels";
import type { MachineSpec, PoolSpec, Role, Spec, TaintSpec } from "./schema";

/** A machine together with all that its pools say about it. */
export interface Node extends MachineSpec {
  readonly name: string;
  readonly roles: readonly Role[];
  readonly isMaster: boolean;
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly TaintSpec[];
}

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

function mergePools(name: string, machine: MachineSpec, pools: readonly [string, PoolSpec][]): Node {
  const roles = [...new Set(pools.flatMap(([, pool]) => pool.roles))].sort();
  const isMaster = roles.includes("master");
  const isMinion = roles.includes("minion");
  const taints: TaintSpec[] = [
    ...(isMinion ? [] : [{ key: CONTROL_PLANE, effect: "NoSchedule" as const }]),
    ...pools.flatMap(([, pool]) => pool.taints),
  ];
  const [mainPool = ""] = pools.find(([, pool]) => !pool.roles.includes("master")) ?? pools[0] ?? [];
  return {
    ...machine,
    name,
    roles,
    isMaster,
    labels: {
      [`${OWN_PREFIX}pool`]: mainPool,
      ...(isMaster && { [CONTROL_PLANE]: "" }),
      ...(isMinion && { "node-role.kubernetes.io/worker": "" }),
      ...(machine.zone !== undefined && { "topology.kubernetes.io/zone": machine.zone }),
      ...Object.fromEntries(pools.flatMap(([, pool]) => Object.entries(pool.labels))),
    },
    taints: [...new Map(taints.map((taint) => [taintIdentity(taint), taint])).values()],
  };
}

/** Masters first, then by name, with web-2 before web-10. */
export function nodesOf(spec: Spec): Node[] {
  const poolsByMachine = new Map<string, [string, PoolSpec][]>();
  for (const entry of Object.entries(spec.pools)) {
    for (const name of entry[1].machines) poolsByMachine.set(name, [...(poolsByMachine.get(name) ?? []), entry]);
  }
  const byName = new Intl.Collator("en", { numeric: true });
  return Object.entries(spec.machines)
    .map(([name, machine]) => mergePools(name, machine, poolsByMachine.get(name) ?? []))
    .sort((a, b) => Number(b.isMaster) - Number(a.isMaster) || byName.compare(a.name, b.name));
}
