import { run } from "../../lib/support/process";

/** Runs JavaScript in a new Node.js process, in which `cdktf-kubeup` is the built package, and parses the JSON that it prints. */
export async function inFreshProcess<Answer>(script: string, ...args: string[]): Promise<Answer> {
  // Through a shell, since a child starts with its parent's peak memory as its own.
  return JSON.parse(await run("sh", ["-c", '"$@"; exit', "sh", process.execPath, "--eval", script, ...args])) as Answer;
}

export interface Cost {
  readonly seconds: number;
  readonly mebibytes: number;
}

/**
 * A script that prints the CPU time and memory of `work` over a process that has run `load`, so that start-up hides no
 * growth, together with the fields of the `result` that `work` declares.
 */
export function costScript({ load, work }: { readonly load: string; readonly work: string }): string {
  return `${load}
    const before = { cpu: process.cpuUsage(), bytes: process.memoryUsage.rss() };
    ${work}
    const { user, system } = process.cpuUsage(before.cpu);
    const mebibytes = process.resourceUsage().maxRSS / 2 ** 10 - before.bytes / 2 ** 20;
    console.log(JSON.stringify({ ...result, seconds: (user + system) / 1e6, mebibytes }));`;
}
