import { bulleted, KubeupError } from "../support/errors";
import { Kubectl } from "./cluster/kubectl";
import type { Situation } from "./cluster/situation";
import { type Failure, schedule } from "./core/schedule";
import { StepProgress } from "./core/step-progress";
import type { Task } from "./core/task";
import { STEPS } from "./plan";
import type { Session } from "./ssh/session";

function explain(failures: readonly Failure[]): KubeupError {
  const errors = failures.map(({ error }) => {
    if (error instanceof KubeupError) return error;
    throw error;
  });
  const items = failures.map(({ task }, index) => `step ${task.step}: ${errors[index]?.message}`);
  return new KubeupError(
    errors[0]?.kind ?? "failed",
    bulleted("The run stopped. Once the cause is fixed, run it again.", items),
  );
}

export async function runTasks(
  session: Session,
  situation: Situation,
  tasks: readonly Task[],
  signal?: AbortSignal,
): Promise<void> {
  const nodes = new Map(situation.nodes.map((node) => [node.name, node]));
  const steps = STEPS.map((step) => {
    const own = tasks.filter((task) => task.step === step.name);
    return { ...step, progress: new StepProgress(step, own, (event) => session.emit(event)) };
  });

  const failures = await schedule(tasks, { steps, parallelism: session.parallelism, signal }, async (task) => {
    const step = steps.find(({ name }) => name === task.step);
    const node = nodes.get(task.node ?? "") ?? situation.lead;
    const shell = session.shell(node, task.step);
    const kubectl = new Kubectl(session.shell(situation.lead, task.step));
    await step?.progress.track(task, () => step.run(task.work, { session, situation, node, shell, kubectl }));
  });
  for (const { progress } of steps) progress.end();
  if (failures.length > 0) throw explain(failures);
  signal?.throwIfAborted();
}
