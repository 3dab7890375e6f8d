import { run } from "../../lib/support/process";

/** Runs JavaScript in a new Node.js process, in which `cdktf-kubeup` is the built package, and parses the JSON that it prints. */
export async function inFreshProcess<Answer>(script: string, ...args: string[]): Promise<Answer> {
  // Through a shell, since a child starts with its parent's peak memory as its own.
  return JSON.parse(await run("sh", ["-c", '"$@"; exit', "sh", process.execPath, "--eval", script, ...args])) as Answer;
}
