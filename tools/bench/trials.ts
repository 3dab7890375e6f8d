import { containersByHand, kubeadmSteps } from "./by-hand";
import { kubeupApply, wholeDeploy } from "./by-kubeup";
import { type DetectMeasurement, detectTrial } from "./detect";
import type { Shape } from "./machines";

type ClusterWork = "kubeadm steps" | "containers by hand" | "kubeup apply" | "cdktf deploy" | "nothing to do";

export type Measurement =
  `${ClusterWork}, ${Shape["name"]}` | `nothing to do, ${Shape["name"]}, round trips` | DetectMeasurement;

/** Sets up what it needs, and hands `time` only the work that counts, or `note` a figure that it took itself. */
export type Trial = (
  time: (name: Measurement, work: () => Promise<unknown>) => Promise<void>,
  note: (name: Measurement, value: number) => void,
) => Promise<void>;

const SMALL: Shape = { name: "1 + 2", masters: 1, minions: 2 };
const LARGE: Shape = { name: "3 + 3", masters: 3, minions: 3 };

/** By the names that `--only` takes. Both sides of a ratio are in one group. */
export const GROUPS = {
  "one-master": [kubeadmSteps(SMALL), kubeupApply(SMALL), containersByHand(SMALL), wholeDeploy(SMALL)],
  "three-masters": [kubeadmSteps(LARGE), kubeupApply(LARGE)],
  detect: [detectTrial("YAML"), detectTrial("JSON")],
} satisfies Record<string, readonly Trial[]>;
