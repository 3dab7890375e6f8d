/** One code for each kind of failure. 1 is left for faults in kubeup itself and 2 for `plan --detailed-exitcode`. */
export const EXIT_CODES = {
  input: 3,
  refused: 4,
  unreachable: 5,
  failed: 6,
  locked: 7,
  tool: 8,
} as const;

export type FailureKind = keyof typeof EXIT_CODES;

/** A failure that its message explains in full, so it is shown without a stack trace. */
export class KubeupError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function bulleted(heading: string, items: readonly string[]): string {
  return [heading, ...items.map((item) => `  - ${item.replaceAll("\n", "\n    ")}`)].join("\n");
}

export function lastLines(output: string, count = 15): string {
  return output.trimEnd().split("\n").slice(-count).join("\n");
}
