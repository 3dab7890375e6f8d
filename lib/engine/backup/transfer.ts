import type { Shell } from "../transport/shell";

/** etcd's data may be gigabytes, and the operator's line slow. */
export const TRANSFER_SECONDS = 4 * 3600;

export async function download(shell: Shell, from: string, to: string, deleting = false): Promise<void> {
  await shell.run("backup/send", { FILE: from, DELETE: deleting }, { output: { file: to }, seconds: TRANSFER_SECONDS });
}
