import { nameOf, type ObjectName } from "../../../spec/objects";
import { hasExternalEtcd } from "../../../spec/outline";
import { waitUntilSettled } from "../../../support/wait";
import { Kubectl } from "../../cluster/kubectl";
import type { NodeObject } from "../../cluster/objects";
import { withdrawVerification } from "../../cluster/record";
import { EVERYWHERE } from "../../cluster/resources";
import type { Situation } from "../../cluster/situation";
import { MACHINE_ANNOTATION } from "../../membership/node-settings";
import { registerKubelet } from "../../membership/register-again";
import type { Shell } from "../../ssh/shell";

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

/** Takes out of the restored data what described the machines of that time. */
export async function forgetOldMachines(founder: Shell, situation: Situation): Promise<void> {
  const kubectl = new Kubectl(founder);
  const remove = (...what: string[]): Promise<string> =>
    kubectl.run(["delete", ...what, "--ignore-not-found", "--wait=false"]);
  await withdrawVerification(kubectl);
  // Their holders are gone, and need not be waited for.
  await remove("leases", "kube-controller-manager", "kube-scheduler");
  const stale = staleNodes(await kubectl.list<NodeObject>("nodes"), situation);
  if (stale.length > 0) await remove("nodes", ...stale);
  // The pods of a node that is still in the code stay, and start again on it.
  for (const name of stale.filter((node) => !(node in situation.spec.machines))) {
    const pods = await kubectl.list<ObjectName>("pods", { ...EVERYWHERE, fields: `spec.nodeName=${name}` });
    await kubectl.send(["delete", "--ignore-not-found", "--wait=false", "--force"], pods.map(nameOf));
  }

  // A master that joins finds etcd by these pods, which only mirror what the kubelets run.
  await remove("pods", "--selector=tier=control-plane", "--force");
  await registerKubelet(founder);
  const component = hasExternalEtcd(situation.spec) ? "kube-apiserver" : "etcd";
  await waitUntilSettled(120, async () => {
    const pods = await kubectl.list("pods", {
      labels: "tier=control-plane",
      fields: `spec.nodeName=${founder.node.name}`,
    });
    const isMirrored = pods.some(({ metadata }) => metadata.labels?.component === component);
    return isMirrored ? [] : [`${founder.node.name} has not registered`];
  });
}
