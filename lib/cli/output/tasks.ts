import { STEPS } from "../../engine/plan";
import type { Task } from "../../engine/step";

/** Tasks as `--output json` gives them. */
export function tasksAsData(tasks: readonly Task[]): object {
  return { tasks: tasks.map(({ step, node, work }) => ({ step, node: node ?? null, reason: work.reason })) };
}

export function tasksAsText(tasks: readonly Task[]): string {
  return STEPS.flatMap(({ name, title }) => {
    const own = tasks.filter((task) => task.step === name);
    return own.length === 0
      ? []
      : [title, ...own.map(({ node, work }) => `  ${node ? `${node}: ` : ""}${work.reason}`)];
  }).join("\n");
}
