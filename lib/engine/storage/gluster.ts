import type { Shell } from "../transport/shell";

/** Runs the `gluster` command on a storage node. It tries again for a while, since one command runs at a time in a pool. */
export function gluster(shell: Shell, command: readonly string[], seconds = 90): Promise<string> {
  return shell.run("storage/gluster", { ARGUMENTS: command, RETRY_SECONDS: seconds }, { answers: true });
}
