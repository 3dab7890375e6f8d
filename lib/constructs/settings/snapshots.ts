import { SNAPSHOT_INTERVAL_HOURS } from "../../spec/constants";
import type { Spec } from "../../spec/schema";
import { shown } from "../../support/words";
import { isToken } from "../../terraform/text";
import { textSpec } from "../file-text";
import type { Subject } from "./subject";

export interface EtcdSnapshotOptions {
  /**
   * 1, 2, 3, 4, 6, 8, 12 or 24, counted from midnight UTC.
   * @default 6
   */
  readonly intervalHours?: number;

  /**
   * How many each etcd member keeps in `/var/backups/kubeup/snapshots`.
   * @default 8
   */
  readonly keep?: number;

  /**
   * Run by bash, as root, on the node after each snapshot, whose path is in `$SNAPSHOT`. It stands in the state, so
   * keep credentials out of it.
   * @default - the snapshots stay on the node
   */
  readonly copyCommand?: string;
}

function commandProblems(command: string): string[] {
  if (typeof command !== "string" || command.trim() === "")
    return [`snapshots.copyCommand ${shown(command)} is not a command. Give one as text, or leave it out.`];
  return /^\uFEFF|\r|\0/.test(command)
    ? ["snapshots.copyCommand has CRLF line ends or a byte order mark, which bash misreads. Save it as UTF-8 with LF."]
    : [];
}

function problems({ intervalHours = 1, keep = 1, copyCommand }: EtcdSnapshotOptions): string[] {
  return [
    ...(isToken(intervalHours) || SNAPSHOT_INTERVAL_HOURS.includes(intervalHours)
      ? []
      : [
          `snapshots.intervalHours ${shown(intervalHours)} is not valid. Use one of ${SNAPSHOT_INTERVAL_HOURS.join(", ")}.`,
        ]),
    ...(isToken(keep) || (Number.isInteger(keep) && keep > 0)
      ? []
      : [`snapshots.keep ${shown(keep)} is not valid. Use a whole number from 1.`]),
    ...(copyCommand === undefined ? [] : commandProblems(copyCommand)),
  ];
}

function spec({ intervalHours = 6, keep = 8, copyCommand }: EtcdSnapshotOptions): Spec["snapshots"] {
  return { intervalHours, keep, copyCommand: typeof copyCommand === "string" ? textSpec(copyCommand) : undefined };
}

export const snapshots: Subject<EtcdSnapshotOptions, "snapshots"> = { problems, spec };
