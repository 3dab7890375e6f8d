import { Command, InvalidArgumentError } from "commander";
import { reportFailure } from "../../lib/cli/failure";
import { EXIT_CODES } from "../../lib/support/errors";
import { report, type Samples } from "./report";
import { ROWS } from "./rows";
import { TRIALS } from "./trials";

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

async function measure(rounds: number, signal: AbortSignal): Promise<Samples> {
  const samples: Samples = {};
  for (let round = 1; round <= rounds; round++) {
    // Whichever goes second finds warmer caches, so they take turns.
    for (const trial of round % 2 === 1 ? TRIALS : TRIALS.toReversed()) {
      signal.throwIfAborted();
      await trial(async (name, work) => {
        const started = performance.now();
        await work();
        const seconds = (performance.now() - started) / 1000;
        (samples[name] ??= []).push(seconds);
        console.error(`Round ${round} of ${rounds}: ${name} took ${seconds.toFixed(1)} s`);
      });
    }
  }
  return samples;
}

// Ctrl-C ends the trial's programs. This process stays, to destroy the containers.
const interrupted = new AbortController();
process.once("SIGINT", () => interrupted.abort());

new Command("npm run bench --")
  .option("--rounds <count>", "how often to take each measurement", parseRounds, 2)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_CODES.input))
  .action(async ({ rounds }: { rounds: number }) =>
    console.log(report(ROWS, await measure(rounds, interrupted.signal))),
  )
  .parseAsync()
  .catch(reportFailure);
