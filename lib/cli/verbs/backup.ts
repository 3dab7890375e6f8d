import type { Command } from "commander";
import { backUp } from "../../engine/backup/backup";
import { clusterVerb, onCluster, type VerbOptions } from "../cluster-verb";
import { printResult } from "../output/output";

export function addBackup(program: Command): void {
  clusterVerb(program, "backup", "save etcd's data and the cluster's keys in one private archive, and print its path")
    .argument("<file>", "the archive to write, or a folder in which to name one")
    .option("--force", "replace the file if it exists")
    .action(async (destination: string, options: VerbOptions & { force?: boolean }) => {
      const path = await onCluster(options, { verb: "backup", impatient: true }, async (session) => {
        const file = await backUp(session, destination, options.force ?? false);
        session.notice(
          "The archive holds the cluster's keys, unencrypted. Whoever reads it can do anything in the cluster.",
        );
        return file;
      });
      printResult(options, { path }, path);
    });
}
