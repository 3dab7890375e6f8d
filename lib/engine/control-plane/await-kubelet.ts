import { isVital, type Node } from "../../spec/nodes";
import { messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "../cluster/kubectl";
import { isReady, type PodObject } from "../cluster/objects";
import { staticPodsOn } from "../node/components/components";

const SECONDS = 300;

/**
 * A new kubelet may make the static pods anew, some seconds after it has called its node Ready. Until then
 * the old ones pass any health check, so only the kubelet's own list says when the next master may go.
 */
async function unreadyStaticPods(kubectl: Kubectl, node: Node): Promise<string[]> {
  const answer = await kubectl.run(["get", `--raw=/api/v1/nodes/${node.name}/proxy/pods`, "--request-timeout=10s"]);
  const pods = (JSON.parse(answer) as { items: PodObject[] | null }).items ?? [];
  return staticPodsOn(node)
    .filter((name) => !pods.some((pod) => pod.metadata.name === `${name}-${node.name}` && isReady(pod)))
    .map((name) => `${name} on ${node.name} is not ready`);
}

interface Circumstances {
  /** A node that was not Ready before, for want of a pod network, need not be now. */
  readonly wasReady: boolean;
  /** Set where the old static pods have been stopped. */
  readonly arePodsNew?: boolean;
}

export function awaitUpgradedKubelet(
  kubectl: Kubectl,
  node: Node,
  version: string,
  { wasReady, arePodsNew }: Circumstances,
): Promise<void> {
  const pending = async (): Promise<string[]> => {
    const object = await kubectl.node(node.name);
    const isBack = object?.status.nodeInfo?.kubeletVersion.startsWith(`v${version}`) && (isReady(object) || !wasReady);
    if (!isBack) return [`${node.name} is not Ready on ${version}`];
    return isVital(node) && !arePodsNew ? unreadyStaticPods(kubectl, node) : [];
  };
  // The API server that answers may be the one that restarts.
  return waitUntilSettled(SECONDS, () => pending().catch((error) => [messageOf(error)]));
}
