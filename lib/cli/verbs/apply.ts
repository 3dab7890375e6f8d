import type { Command } from "commander";
import { converge } from "../../engine/converge";
import { smoke } from "../../engine/steps/smoke";
import { KubeupError } from "../../support/errors";
import { counted } from "../../support/words";
import { bundleFor } from "../operations";
import { printResult } from "../output/output";
import { tasksAsData } from "../output/tasks";
import { clusterVerb, onCluster, type VerbOptions } from "./cluster-verb";

export function addApply(program: Command): void {
  clusterVerb(program, "apply", "make the machines match the deployed spec: finish a run, or repair drift")
    .option("--found", "start a new, empty cluster if no node has ever joined one")
    .option("--skip-smoke", "leave the smoke test to the next run")
    .action(async (options: VerbOptions & { found?: boolean; skipSmoke?: boolean }) => {
      const { tasks, absent } = await onCluster(options, { verb: "apply" }, async (session) =>
        converge(session, {
          bundle: await bundleFor(session),
          mayFound: options.found,
          skip: options.skipSmoke ? [smoke] : [],
        }),
      );
      printResult(
        options,
        tasksAsData(tasks),
        tasks.length === 0 ? "Nothing to do." : `Done: ${counted(tasks.length, "task")}.`,
      );
      if (absent.length > 0) throw new KubeupError("unreachable", `Not reached: ${absent.join(", ")}.`);
    });
}
