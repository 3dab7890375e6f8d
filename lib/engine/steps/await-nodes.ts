import { waitUntilSettled } from "../../support/wait";
import { isReady, type NodeObject, readyCondition } from "../cluster/objects";
import { isVerified } from "../cluster/record";
import { isPresent } from "../situation";
import { clusterStep } from "../step";
import { applyPodNetwork } from "./await-cloud";
import { awaitServices } from "./await-services";
import { configure } from "./configure";
import { joinMasters, joinMinions } from "./join";
import { loadImages } from "./load-images";
import { registerAgain } from "./register-again";
import { restartKubelets } from "./restart-kubelets";

const SECONDS = 300;

export const awaitNodes = clusterStep({
  name: "await-nodes",
  title: "Wait for the nodes to be Ready",
  after: [
    configure,
    loadImages,
    joinMasters,
    joinMinions,
    registerAgain,
    restartKubelets,
    awaitServices,
    applyPodNetwork,
  ],
  needsApi: true,
  // No node is Ready before it has a pod network.
  plan: ({ spec, cluster }, earlier) =>
    spec.network.podNetwork !== "none" && (earlier.length > 0 || !isVerified(spec, cluster?.record))
      ? { reason: "after a change" }
      : undefined,
  run: (_work, { kubectl, situation }) =>
    waitUntilSettled(SECONDS, async () => {
      const objects = await kubectl.list<NodeObject>("nodes");
      return objects
        .filter((object) => isPresent(situation, object.metadata.name) && !isReady(object))
        .map(
          (object) => `${object.metadata.name} is not Ready (${readyCondition(object)?.message ?? "no status yet"})`,
        );
    }),
});
