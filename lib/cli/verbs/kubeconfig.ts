import { type Command, Option } from "commander";
import { findLead } from "../../engine/cluster/lead";
import { fetchKubeconfig, saveKubeconfig } from "../../engine/pki/kubeconfig";
import { contextName, mergeKubeconfig, usersKubeconfig } from "../../engine/pki/merged-kubeconfig";
import { readIfPresent } from "../../support/files";
import { kubeconfigPath } from "../../support/paths";
import { printResult } from "../output/output";
import { clusterVerb, onCluster, type VerbOptions } from "../shared/cluster-verb";
import { printKubeconfigOption } from "../shared/options";

export function addKubeconfig(program: Command): void {
  clusterVerb(program, "kubeconfig", "fetch the administrator's kubeconfig and print its path")
    .addOption(printKubeconfigOption())
    .addOption(new Option("--merge", "also add it to kubectl's own file, as the current context").conflicts("print"))
    .action((options: VerbOptions & { print?: boolean; merge?: boolean }) =>
      onCluster(options, { verb: "kubeconfig", impatient: true }, async (session) => {
        const master = await findLead(session, "kubeconfig");
        if (options.print) return void process.stdout.write(await fetchKubeconfig(session.spec, master));
        await saveKubeconfig(session.spec, master);
        const path = kubeconfigPath(session.spec.name);
        if (!options.merge) return printResult(options, { path }, path);
        const merged = { path: usersKubeconfig(), context: contextName(session.spec) };
        await mergeKubeconfig(session.spec, readIfPresent(path) ?? "", merged.path);
        printResult(options, merged, `The current context of ${merged.path} is now ${merged.context}.`);
      }),
    );
}
