import type { Command } from "commander";
import { converge } from "../../engine/converge";
import { smoke, startSmoke } from "../../engine/operations/smoke/step";
import { clusterVerb, onCluster } from "../shared/cluster-verb";
import { convergeOptions, reportRun, type ScopeOptions, withScopeOptions } from "../shared/converging";

export function addApply(program: Command): void {
  withScopeOptions(
    clusterVerb(program, "apply", "make the machines match the deployed spec: finish a run, or repair drift"),
  )
    .option("--found", "start a new, empty cluster if no node has ever joined one")
    .option("--skip-smoke", "leave the smoke test to the next run")
    .action(async (options: ScopeOptions & { skipSmoke?: boolean }) => {
      const result = await onCluster(options, { verb: "apply" }, async (session) =>
        converge(session, { ...convergeOptions(session, options), skip: options.skipSmoke ? [startSmoke, smoke] : [] }),
      );
      reportRun(options, result);
    });
}
