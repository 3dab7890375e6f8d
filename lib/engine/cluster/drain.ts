import { KubeupError, messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "./kubectl";
import { isReady, type NodeObject } from "./objects";

const DRAIN_SECONDS = 300;
/** Short, so that a node that dies meanwhile is noticed. */
const ATTEMPT_SECONDS = 10;

async function evictOnce(kubectl: Kubectl, name: string): Promise<string[]> {
  // Pods on a node that has stopped reporting would never finish terminating.
  const [object] = await kubectl.list<NodeObject>("nodes", `--field-selector=metadata.name=${name}`);
  if (!object || !isReady(object)) return [];
  try {
    await kubectl.run([
      "drain",
      name,
      "--ignore-daemonsets",
      "--delete-emptydir-data",
      `--timeout=${ATTEMPT_SECONDS}s`,
    ]);
    return [];
  } catch (error) {
    // Waiting does not help a pod that nothing would start again elsewhere.
    if (messageOf(error).includes("declare no controller")) throw error;
    return [messageOf(error)];
  }
}

/** Evicts a node's pods within their disruption budgets. If it cannot, the node takes pods again as before. */
export async function drain(kubectl: Kubectl, { metadata: { name }, spec }: NodeObject): Promise<void> {
  try {
    await waitUntilSettled(DRAIN_SECONDS, () => evictOnce(kubectl, name));
  } catch (error) {
    if (!spec.unschedulable) await kubectl.run(["uncordon", name]);
    throw new KubeupError(
      "refused",
      `${name} could not be drained, so its machine stays. Move or delete these pods, and deploy again.\n${messageOf(error)}`,
    );
  }
}
