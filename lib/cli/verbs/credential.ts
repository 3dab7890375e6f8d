import type { Command } from "commander";
import { execCredential } from "../../engine/credential";
import { locateCluster } from "../locate";
import { inSession } from "../operations";
import { clusterVerb, type VerbOptions } from "./cluster-verb";

export function addCredential(program: Command): void {
  clusterVerb(program, "credential", "print an administrator's credential for an hour, as an exec plugin does").action(
    async (options: VerbOptions) => {
      const settings = { verb: "credential", impatient: true, quiet: !options.verbose, verbose: options.verbose };
      console.log(JSON.stringify(await inSession(await locateCluster(options), settings, execCredential)));
    },
  );
}
