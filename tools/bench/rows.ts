import type { Measurement } from "./trials";

/** One line of the report: a ratio of measurements. */
export interface Row {
  readonly what: Measurement;
  /** Several are added up. With none, the measurement itself is held against the target. */
  readonly against: Measurement | readonly Measurement[];
  /** The highest ratio that meets the target. Without one the row is only reported. */
  readonly target?: number;
}

export const ROWS: readonly Row[] = [
  { what: "kubeup apply, 1 + 2", against: "kubeadm steps, 1 + 2", target: 0.8 },
  { what: "kubeup apply, 3 + 3", against: "kubeadm steps, 3 + 3", target: 0.8 },
  { what: "cdktf deploy, 1 + 2", against: ["containers by hand, 1 + 2", "kubeadm steps, 1 + 2"], target: 1.5 },
  ...(["1 + 2", "3 + 3"] as const).flatMap((shape): Row[] => [
    { what: `nothing to do, ${shape}`, against: `kubeadm steps, ${shape}`, target: 0.1 },
    { what: `nothing to do, ${shape}, round trips`, against: [], target: 2 },
  ]),
  ...(["YAML", "JSON"] as const).flatMap((format) =>
    (["CPU time", "memory"] as const).map((cost): Row => ({
      what: `detect, ${format}, 5000 nodes, ${cost}`,
      against: `detect, ${format}, 500 nodes, ${cost}`,
      // Linear growth gives 10.
      target: 12,
    })),
  ),
];
