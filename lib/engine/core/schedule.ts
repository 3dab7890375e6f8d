import pLimit from "p-limit";
import type { StepHeading, Task, Work } from "./task";

export interface Failure {
  readonly task: Task;
  readonly error: unknown;
}

export interface ScheduleOptions {
  readonly steps: readonly StepHeading[];
  readonly parallelism: number;
  readonly signal?: AbortSignal;
}

/**
 * Performs each task as soon as its order allows. Work on the cluster as a whole has a queue, as each node has. After a
 * failure or an abort no task starts, and those under way are left to finish.
 */
export async function schedule(
  tasks: readonly Task[],
  options: ScheduleOptions,
  perform: (task: Task) => Promise<void>,
): Promise<Failure[]> {
  const limit = pLimit(options.parallelism);
  const failures: Failure[] = [];
  const lastByNode = new Map<string | undefined, Promise<void>>();
  const endByStep = new Map<string, Promise<unknown>>();

  const endByTask = new Map<string, Promise<void>>();
  // Looks only once the loop below has listed every task.
  const yielded = ({ yieldsTo }: Work): Promise<void> | undefined =>
    yieldsTo && endByTask.get(`${yieldsTo.step} ${yieldsTo.node}`);

  const attempt = async (task: Task): Promise<void> => {
    if (failures.length > 0 || options.signal?.aborted) return;
    await perform(task).catch((error: unknown) => failures.push({ task, error }));
  };

  for (const step of options.steps) {
    const own = tasks.filter((task) => task.step === step.name);
    // Kept even for a step with no tasks, so that waiting for it also waits for the steps that it names.
    const awaited = step.afterAll && own.length > 0 ? options.steps : (step.after ?? []);
    const barrier = Promise.all(awaited.flatMap((earlier) => endByStep.get(earlier.name) ?? []));
    const ends: Promise<unknown>[] = [barrier];
    const turns: Promise<void>[] = [];
    for (const task of own) {
      const before = [
        task.work.isEarly ? undefined : barrier,
        lastByNode.get(task.node),
        task.work.inTurn ? turns.at(-(task.work.atOnce ?? 1)) : undefined,
      ];
      const end = Promise.all(before.filter((wait) => wait !== undefined))
        .then(() => yielded(task.work))
        .then(() => limit(attempt, task));
      endByTask.set(`${step.name} ${task.node}`, end);
      if (!task.work.isAside) lastByNode.set(task.node, end);
      if (task.work.inTurn) turns.push(end);
      ends.push(end);
    }
    endByStep.set(step.name, Promise.all(ends));
  }
  await Promise.all(endByStep.values());
  return failures;
}
