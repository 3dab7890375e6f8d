/** Sets up what it needs, and hands `time` only the work that counts, or `note` a figure that it took itself. */
export type Trial<Name extends string> = (
  time: (name: Name, work: () => Promise<unknown>) => Promise<void>,
  note: (name: Name, value: number) => void,
) => Promise<void>;

/** One line of the report: a ratio of measurements. */
export interface Row<Name extends string> {
  readonly what: Name;
  /** Several are added up. With none, the measurement itself is held against the target. */
  readonly against: Name | readonly Name[];
  /** The highest ratio that meets the target. Without one the row is only reported. */
  readonly target?: number;
}
