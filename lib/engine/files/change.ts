import { DEFAULT_MODE, type ManagedFile } from "../config/managed-file";
import type { Values } from "../transport/script";

export interface FileChange {
  readonly changed: readonly ManagedFile[];
  readonly obsolete: readonly string[];
}

/** What change.sh reads. */
export function changeValues({ changed, obsolete }: FileChange): Values {
  return {
    PATHS: changed.map((file) => file.path),
    MODES: changed.map((file) => file.mode ?? DEFAULT_MODE),
    OWNERS: changed.map((file) => file.owner ?? ""),
    CONTENTS: changed.map((file) => Buffer.from(file.content).toString("base64")),
    USER_PATHS: changed.filter((file) => file.owner !== undefined).map((file) => file.path),
    OBSOLETE: obsolete,
  };
}
