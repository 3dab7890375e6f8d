import { isDeepStrictEqual } from "node:util";
import type { Spec } from "../../spec/schema";
import { withStandInSecrets } from "../files/secret";
import type { UserFile } from "../files/user-files";
import { planTasks } from "../plan";
import type { Survey } from "../probe/survey";
import { assess } from "../situation";
import type { Task } from "../step";
import { surveyFor } from "./blank";
import { convergedSurvey } from "./converged";

/** A file's description changes when its content does, and takes no asset or secret to make. */
function standInFiles({ files = {} }: Spec): UserFile[] {
  return Object.entries(files).map(([path, file]) => ({
    ...file,
    path,
    content: Buffer.from(JSON.stringify(file.content)),
  }));
}

/** Terraform takes the members that leave or are replaced out of the cluster before the engine runs. */
function withOnly(staying: ReadonlySet<string>, survey: Survey): Survey {
  const { cluster } = survey;
  const nodes = survey.nodes.filter(({ name }) => staying.has(name));
  return {
    ...survey,
    nodes,
    cluster: cluster && {
      ...cluster,
      master: nodes.find((node) => node.isMaster)?.name ?? cluster.master,
      nodes: new Map([...cluster.nodes].filter(([name]) => staying.has(name))),
      etcdMembers: cluster.etcdMembers.filter(({ name = "" }) => staying.has(name)),
    },
  };
}

function tasksBetween(before: Spec, after: Spec, staying: ReadonlySet<string>): Task[] {
  return withStandInSecrets(() => {
    const survey = surveyFor(after, withOnly(staying, convergedSurvey(before, standInFiles(before))));
    return planTasks(assess(after, survey, undefined, standInFiles(after)));
  });
}

/** Work for a spec that has not changed comes from a fact that the model lacks. */
export function unexplainedTasks(spec: Spec): Task[] {
  return tasksBetween(spec, spec, new Set(Object.keys(spec.machines)));
}

/**
 * What the engine would do to take a healthy cluster from one spec to another.
 * @param staying the machines that Terraform keeps
 */
export function foreseeTasks(before: Spec, after: Spec, staying: ReadonlySet<string>): Task[] {
  const anyway = unexplainedTasks(before);
  const tasks = tasksBetween(before, after, staying);
  return tasks.filter((task) => !anyway.some((other) => isDeepStrictEqual(task, other)));
}
