import { waitUntilSettled } from "../../support/wait";
import { isReady, type NodeObject, readyCondition } from "../cluster/objects";
import { isVerified } from "../cluster/record";
import { isPresent } from "../cluster/situation";
import { clusterStep } from "../cluster/step";
import { restartKubelets } from "../node/components/restart-kubelets";
import { configure } from "../node/configure";
import { loadImages } from "../node/software/load-images";
import { joinMasters, joinMinions } from "./join";
import { registerAgain } from "./register-again";

const SECONDS = 300;

export const awaitNodes = clusterStep({
  name: "await-nodes",
  title: "Wait for the nodes to be Ready",
  nature: "check",
  after: [configure, loadImages, joinMasters, joinMinions, registerAgain, restartKubelets],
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
