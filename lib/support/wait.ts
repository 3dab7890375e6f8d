import { setTimeout as sleep } from "node:timers/promises";
import { KubeupError } from "./errors";

/** Polls until `pending` returns nothing. What it last returned explains a missed deadline. */
export async function waitUntilSettled(seconds: number, pending: () => Promise<readonly string[]>): Promise<void> {
  const started = Date.now();
  for (;;) {
    const reasons = await pending();
    if (reasons.length === 0) return;
    const waited = Date.now() - started;
    if (waited > seconds * 1000) throw new KubeupError("failed", `after ${seconds} s: ${reasons.join("; ")}`);
    await sleep(Math.min(250 + waited / 20, 3000));
  }
}
