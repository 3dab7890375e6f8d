import { MACHINE_ANNOTATION } from "../cluster/node-settings";
import type { NodeObject } from "../cluster/objects";
import type { Situation } from "../situation";

/**
 * The restored Nodes that describe other machines than today's. A Node's pod range and provider id cannot be edited,
 * so it has to register anew. Those that the engine did not make, such as virtual ones, are not its to judge.
 */
export function staleNodes(objects: readonly NodeObject[], { spec, nodes }: Situation): string[] {
  const claimed = nodes.filter(({ podCidr, facts }) => podCidr !== undefined && facts.claim);
  const rangeByName = new Map(claimed.map(({ name, podCidr }) => [name, podCidr]));
  const taken = new Set(rangeByName.values());
  return objects
    .filter(({ metadata: { name, annotations }, spec: { podCIDR } }) => {
      if (annotations?.[MACHINE_ANNOTATION] !== spec.machines[name]?.id) return true;
      return rangeByName.has(name) ? rangeByName.get(name) !== podCIDR : name in spec.machines && taken.has(podCIDR);
    })
    .map(({ metadata }) => metadata.name);
}
