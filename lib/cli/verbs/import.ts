import { type Command, Option } from "commander";
import { loadInput } from "../../readers/input";
import { importKismaticPlan, type ImportOptions, MAX_PLAN_MIB } from "../../readers/kismatic/import";
import { POD_NETWORKS } from "../../spec/constants";
import { counted } from "../../support/words";
import { type OutputOptions, printResult } from "../output/output";

export function addImport(program: Command): void {
  program
    .command("import")
    .description("print a TypeScript stack for a new cluster that says what a Kismatic plan said")
    .argument("<file>", "a kismatic-cluster.yaml, or - for standard input")
    .option("--kubernetes-version <version>", "of the new cluster (default: 1.34.3)")
    .addOption(new Option("--pod-network <name>", "in place of the plan's").choices(POD_NETWORKS))
    .addOption(new Option("-o, --output <format>", "how to print it").choices(["simple", "json"]).default("simple"))
    .action(async (file: string, options: ImportOptions & OutputOptions) => {
      const { bytes, name } = await loadInput(file, MAX_PLAN_MIB);
      const imported = importKismaticPlan(bytes, { ...options, name });
      printResult(options, imported, imported.source.trimEnd());
      console.error(`The stack is for a new cluster. Read the ${counted(imported.notes.length, "note")} at its top.`);
    });
}
