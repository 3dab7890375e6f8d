import { containersByHand, kubeadmSteps } from "./by-hand";
import { kubeupApply, wholeDeploy } from "./by-kubeup";
import { DETECT_ROWS, detectTrial } from "./detect";
import type { ClusterMeasurement, Shape } from "./machines";
import { SCALE_ROWS, scaleTrial } from "./scale";
import { SYNTH_ROWS, synthTrial } from "./synth";
import { TERRAFORM_ROWS, terraformTrial } from "./terraform";
import type { Row, Trial } from "./trial";

interface Group {
  readonly trials: readonly Trial<string>[];
  readonly rows: readonly Row<string>[];
}

const SMALL: Shape = { name: "1 + 2", masters: 1, minions: 2 };
const LARGE: Shape = { name: "3 + 3", masters: 3, minions: 3 };

function applyRows({ name }: Shape): Row<ClusterMeasurement>[] {
  return [
    { what: `kubeup apply, ${name}`, against: `kubeadm steps, ${name}`, target: 0.8 },
    { what: `nothing to do, ${name}`, against: `kubeadm steps, ${name}`, target: 0.1 },
    { what: `nothing to do, ${name}, round trips`, against: [], target: 2 },
  ];
}

const DEPLOY_ROW: Row<ClusterMeasurement> = {
  what: "cdktf deploy, 1 + 2",
  against: ["containers by hand, 1 + 2", "kubeadm steps, 1 + 2"],
  target: 1.5,
};

/** By the names that `--only` takes. */
export const GROUPS: Readonly<Record<string, Group>> = {
  "one-master": {
    trials: [kubeadmSteps, kubeupApply, containersByHand, wholeDeploy].map((trial) => trial(SMALL)),
    rows: [...applyRows(SMALL), DEPLOY_ROW],
  },
  "three-masters": { trials: [kubeadmSteps(LARGE), kubeupApply(LARGE)], rows: applyRows(LARGE) },
  synth: { trials: [synthTrial], rows: SYNTH_ROWS },
  scale: { trials: [scaleTrial], rows: SCALE_ROWS },
  terraform: { trials: [terraformTrial], rows: TERRAFORM_ROWS },
  detect: { trials: [detectTrial("YAML"), detectTrial("JSON")], rows: DETECT_ROWS },
};
