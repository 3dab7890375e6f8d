import { messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import { probeCluster } from "../probe/cluster";
import { clusterStep } from "../step";
import { configure } from "./configure";
import { loadImages } from "./load-images";
import { restoreControlPlane } from "./restore-control-plane";

const SECONDS = 180;
const WITHOUT_QUORUM = "If etcd has lost its quorum or its data for good, run `kubeup restore`.";

export const awaitApi = clusterStep({
  name: "await-api",
  title: "Wait for the API",
  after: [configure, loadImages, restoreControlPlane],
  plan: ({ state }) =>
    state === "down" ? { reason: "no master answers; the rest is planned once one does" } : undefined,
  run(_work, { session, situation }) {
    const shells = situation.masters
      .filter((master) => !master.isNew)
      .map((master) => session.shell(master, "await-api"));
    return waitUntilSettled(SECONDS, () =>
      Promise.any(shells.map(probeCluster)).then(
        () => [],
        (error: AggregateError) => [...error.errors.map(messageOf), WITHOUT_QUORUM],
      ),
    );
  },
});
