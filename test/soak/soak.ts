import { createHash } from "node:crypto";
import { messageOf } from "../../lib/support/errors";
import { firstModel, type Model } from "./model";
import { nextStep, type Pick, type Step } from "./steps";
import { World } from "./world";

export interface SoakOptions {
  readonly seed: number;
  readonly steps: number;
  /** Deploys the code as the earlier steps have left it, and goes on with this one. */
  readonly from?: number;
  readonly say?: (line: string) => void;
}

function picker(seed: number): Pick {
  let draws = 0;
  return (items) => items[createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % items.length];
}

export function drawSteps(seed: number, count: number): { before: Model; step: Step }[] {
  const pick = picker(seed);
  let model = firstModel(seed);
  return Array.from({ length: count }, () => {
    const [before, step] = [model, nextStep(model, pick)];
    model = step.next ?? model;
    return { before, step };
  });
}

/** Throws what went wrong, with the steps that led there and the command that replays them. */
export async function soak({ seed, steps, from = 1, say = console.log }: SoakOptions): Promise<void> {
  const drawn = drawSteps(seed, steps);
  const world = new World();
  const done: string[] = [];
  let number = from;
  try {
    await world.create(drawn[from - 1].before);
    for (; number <= steps; number++) {
      const { step } = drawn[number - 1];
      const started = Date.now();
      done.push(`${String(number).padStart(3)}. ${step.title}`);
      await step.run(world);
      await world.check(number);
      say(`${done.at(-1)}: ${Math.round((Date.now() - started) / 1000)} s`);
    }
  } catch (error) {
    const replay = `npm run test:soak -- --seed ${seed} --steps ${steps}`;
    const lines = [
      messageOf(error),
      `Seed ${seed} failed in the last of these steps:`,
      ...done,
      `Replay: ${replay}`,
      `Resume: ${replay} --from ${number}`,
    ];
    throw new Error(lines.join("\n"), { cause: error });
  } finally {
    await world.canaries.pause();
    await world.project.cleanUp().catch((error) => say(`The cluster was not removed: ${messageOf(error)}`));
  }
}
