import { kindsMethod, largeByHand, smallByHand } from "./by-hand";
import { aDay, largeApply, largeUpgrade, smallApply, wholeDeploy } from "./by-kubeup";
import { LARGE, nameOf, type Shape, SMALL } from "./clusters";
import { DETECT_ROWS, detectTrial } from "./detect";
import { SCALE_ROWS, scaleTrial } from "./scale";
import { SYNTH_ROWS, synthTrial } from "./synth";
import { SPREAD_ROWS, spreadTrial, TENFOLD_ROWS, tenfoldTrial } from "./tenfold";
import { TERRAFORM_ROWS, terraformTrial } from "./terraform";
import type { Row, Trial } from "./trial";

interface Group {
  readonly trials: readonly Trial<string>[];
  readonly rows: readonly Row<string>[];
}

function applyRows(shape: Shape): Row<string>[] {
  const name = nameOf(shape);
  return [
    { what: `kubeup apply, ${name}`, against: `kubeadm steps, ${name}`, target: 0.6 },
    { what: `nothing to do, ${name}`, against: `kubeadm steps, ${name}`, target: 0.1 },
    { what: `nothing to do, ${name}, round trips`, against: [], target: 2 },
  ];
}

const ALL_BY_HAND = ["containers by hand", `kubeadm steps, ${nameOf(SMALL)}`];

const SMALL_ROWS: readonly Row<string>[] = [
  ...applyRows(SMALL),
  { what: "kubeup up", against: ALL_BY_HAND, target: 0.6 },
  { what: "kubeup up", against: "prepared containers, init and join", target: 1 },
  { what: "cdktf deploy", against: ALL_BY_HAND, target: 0.8 },
  { what: "adding a minion", against: "a container and its steps", target: 1 },
  { what: "kubeup start, until a pod answers", against: "kubeup up", target: 0.6 },
  { what: "kubeup start", against: "kubeup up" },
  { what: "kubeup up with nothing to do", against: "terraform plan", target: 2 },
  ...["status", "credential", "kubeconfig"].map((verb) => ({
    what: `kubeup ${verb}`,
    against: ["node -e 0", "ssh node true"],
    target: 3,
  })),
];

const LARGE_ROWS = applyRows(LARGE);

const UPGRADE_ROWS: readonly Row<string>[] = [
  ...LARGE_ROWS,
  { what: "an upgrade", against: "kubeadm's upgrade", target: 0.5 },
  // Kubernetes' own client tries again for ten seconds.
  { what: "an upgrade, the API's longest silence", against: [], target: 5 },
];

/** By the names that `--only` takes. */
export const GROUPS: Readonly<Record<string, Group>> = {
  "one-master": { trials: [smallByHand, smallApply, kindsMethod, aDay, wholeDeploy], rows: SMALL_ROWS },
  "three-masters": { trials: [largeByHand({ upgrades: false }), largeApply], rows: LARGE_ROWS },
  upgrade: { trials: [largeByHand({ upgrades: true }), largeUpgrade], rows: UPGRADE_ROWS },
  tenfold: { trials: [tenfoldTrial], rows: TENFOLD_ROWS },
  spread: { trials: [spreadTrial], rows: SPREAD_ROWS },
  synth: { trials: [synthTrial], rows: SYNTH_ROWS },
  scale: { trials: [scaleTrial], rows: SCALE_ROWS },
  terraform: { trials: [terraformTrial], rows: TERRAFORM_ROWS },
  detect: { trials: [detectTrial("YAML"), detectTrial("JSON")], rows: DETECT_ROWS },
};
