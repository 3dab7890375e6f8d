import type { Command } from "commander";
import { awaitStart } from "../../engine/operations/await-start";
import { printResult } from "../output/output";
import { clusterVerb, type VerbOptions } from "../shared/cluster-verb";
import { powerOf } from "../shared/drivers";
import { inSession } from "../shared/in-session";
import { locateCluster } from "../shared/locate";

export function addStart(program: Command): void {
  clusterVerb(program, "start", "start the machines of a cluster on this computer, and wait until it works").action(
    async (options: VerbOptions) => {
      const target = await locateCluster(options);
      const { name, machines } = target.spec;
      const power = await powerOf(target.spec);
      const stopped = await power.stopped();
      await power.start();
      await inSession(target, { verb: "start", output: options.output, verbose: options.verbose }, (session) =>
        awaitStart(session, stopped),
      );
      printResult(options, { started: Object.keys(machines) }, `${name} runs.`);
    },
  );
}
