import type { Measurement } from "./trials";

/** One line of the report: a ratio of two measurements. */
export interface Row {
  readonly what: Measurement;
  readonly against: Measurement;
  /** The highest ratio that meets the target. Without one the row is only reported. */
  readonly target?: number;
}

export const ROWS: readonly Row[] = [
  { what: "kubeup apply, 1 + 2", against: "kubeadm steps, 1 + 2", target: 1.2 },
  { what: "kubeup apply, nothing to do", against: "kubeadm steps, 1 + 2" },
  ...(["YAML", "JSON"] as const).flatMap((format) =>
    (["CPU time", "memory"] as const).map((cost): Row => ({
      what: `detect, ${format}, 5000 nodes, ${cost}`,
      against: `detect, ${format}, 500 nodes, ${cost}`,
      // Linear growth gives 10.
      target: 12,
    })),
  ),
];
