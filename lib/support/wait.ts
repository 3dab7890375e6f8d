import { setTimeout as sleep } from "node:timers/promises";
import { KubeupError } from "./errors";

/** Polls until `pending` returns nothing. What it last returned explains a missed deadline. */
export async function waitUntilSettled(seconds: number, pending: () => Promise<readonly string[]>): Promise<void> {
  const started = Date.now();
  for (;;) {
    const asked = Date.now();
    const reasons = await pending();
    if (reasons.length === 0) return;
    const waited = Date.now() - started;
    if (waited > seconds * 1000) throw new KubeupError("failed", `after ${seconds} s: ${reasons.join("; ")}`);
    // On a slow machine the asking is itself a load, so it gets at most half of the time.
    await sleep(Math.max(Math.min(100 + waited / 40, 3000), Math.min(Date.now() - asked, 15_000)));
  }
}
