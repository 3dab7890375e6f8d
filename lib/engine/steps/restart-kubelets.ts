import { staticPodsOn } from "../components/components";
import { describeTrial, planTrial, runTrial } from "../components/trial";
import { nodeStep } from "../step";
import { restoreControlPlane } from "./restore-control-plane";

/** One node at a time, so that a setting which the kubelet rejects stops no more than one. */
export const restartKubelets = nodeStep({
  name: "restart-kubelets",
  title: "Restart the kubelets with their settings",
  after: [restoreControlPlane],
  plan(node, situation) {
    const trial = staticPodsOn(node).length === 0 ? planTrial(node, situation) : undefined;
    return trial && { ...describeTrial(trial), inTurn: true, trial };
  },
  run: ({ trial }, context) => runTrial(trial, context),
});
