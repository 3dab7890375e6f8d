import { KubeupError, messageOf } from "../../../support/errors";
import { except } from "../../../support/lists";
import { waitUntilSettled } from "../../../support/wait";
import type { Kubectl } from "../../cluster/kubectl";
import { isReady, type PodObject, podTrouble } from "../../cluster/objects";
import { nodeStep } from "../../cluster/step";
import { script } from "../../ssh/script";
import { pendingName, type Reader, staleReaders } from "./readers";

const RESTART_SECONDS = 180;

/** Deletes the pod, where a rollout would restart every node's, and none under the strategy OnDelete. */
async function restart(kubectl: Kubectl, { namespace, daemonSet }: Reader, node: string): Promise<void> {
  const pods = async (): Promise<PodObject[]> => {
    const all = await kubectl.list<PodObject>("pods", { namespace, fields: `spec.nodeName=${node}` });
    return all.filter(({ metadata }) =>
      metadata.ownerReferences?.some(({ kind, name }) => kind === "DaemonSet" && name === daemonSet),
    );
  };
  const old = (await pods()).map(({ metadata }) => metadata.name);
  if (old.length === 0) return;
  await kubectl.run(["delete", "pods", ...old, `--namespace=${namespace}`, "--ignore-not-found", "--wait=false"]);
  await waitUntilSettled(RESTART_SECONDS, async () => {
    const fresh = (await pods()).filter(({ metadata }) => !old.includes(metadata.name));
    if (fresh.some(isReady)) return [];
    return fresh.length === 0 ? ["it has no new pod"] : fresh.map(podTrouble);
  }).catch((error: unknown) => {
    throw new KubeupError("failed", `${node}: ${daemonSet} did not come back with its new file ${messageOf(error)}`);
  });
}

const clearPending = script(__dirname, "restart-readers", { PENDING: "text" });

export const restartReaders = nodeStep({
  name: "restart-readers",
  title: "Restart the pods whose files changed",
  needsApi: true,
  plan(node, { files }) {
    const readers = staleReaders(node, files);
    if (readers.length === 0) return undefined;
    const restarts = readers.map(({ daemonSet }) => daemonSet);
    return { reason: restarts.join(", "), inTurn: node.isMaster, restarts, readers };
  },
  async run({ readers }, { node, shell, kubectl }) {
    for (const reader of readers) {
      await restart(kubectl, reader, node.name);
      await clearPending(shell, { PENDING: pendingName(reader) });
    }
  },
  effect: ({ readers }, { node, next }) =>
    next.setNode(node, ({ pendingUnits }) => ({ pendingUnits: except(pendingUnits, readers.map(pendingName)) })),
});
