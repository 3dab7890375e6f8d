import { Command, Option } from "commander";
import { reportFailure } from "../../lib/cli/shared/failure";
import { parseCount } from "../../lib/cli/shared/options";
import { EXIT_CODES } from "../../lib/support/errors";
import { union } from "../../lib/support/lists";
import { GROUPS } from "./groups";
import { figure, report, type Samples } from "./report";
import type { Trial } from "./trial";

async function measure(trials: readonly Trial<string>[], rounds: number, signal: AbortSignal): Promise<Samples> {
  const samples: Samples = {};
  for (let round = 1; round <= rounds; round++) {
    const note = (name: string, value: number): void => {
      (samples[name] ??= []).push(value);
      console.error(`Round ${round} of ${rounds}: ${name} took ${figure(name, value)}`);
    };
    // Whichever goes second finds warmer caches, so they take turns.
    for (const trial of round % 2 === 1 ? trials : trials.toReversed()) {
      signal.throwIfAborted();
      await trial(async (name, work) => {
        const started = performance.now();
        await work();
        note(name, (performance.now() - started) / 1000);
      }, note);
    }
  }
  return samples;
}

// Ctrl-C ends the trial's programs. This process stays, to destroy the containers.
const interrupted = new AbortController();
process.once("SIGINT", () => interrupted.abort());

new Command("npm run bench --")
  .option("--rounds <count>", "how often to take each measurement", parseCount, 2)
  .addOption(new Option("--only <groups...>", "take only these measurements").choices(Object.keys(GROUPS)))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_CODES.input))
  .action(async ({ rounds, only }: { rounds: number; only?: string[] }) => {
    const groups = (only ?? Object.keys(GROUPS)).flatMap((name) => GROUPS[name] ?? []);
    const [trials, rows] = [groups.flatMap((group) => group.trials), union(...groups.map((group) => group.rows))];
    console.log(report(rows, await measure(trials, rounds, interrupted.signal)));
  })
  .parseAsync()
  .catch(reportFailure);
