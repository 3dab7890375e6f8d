/** From the mildest to the gravest. */
export const SEVERITIES = ["change", "disruptive", "destructive", "exposing", "refused"] as const;

export type Severity = (typeof SEVERITIES)[number];

/** One thing that a deploy will do. */
export interface Effect {
  readonly severity: Severity;
  /** Markdown, such as "adds 2 minions". */
  readonly text: string;
}

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least);
}
