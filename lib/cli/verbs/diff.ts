import { type Command, Option } from "commander";
import { isAtLeast, SEVERITIES, type Severity } from "../../review/diff/effect";
import { KubeupError } from "../../support/errors";

interface DiffOptions {
  readonly failOn?: Severity;
  readonly output: "markdown" | "json";
}

async function diff(before: string, after: string, { failOn, output }: DiffOptions): Promise<void> {
  const [{ compareOutputs }, { changesAsMarkdown }] = await Promise.all([
    import("../../review/diff/outputs.js"),
    import("../../review/diff/markdown.js"),
  ]);
  const changes = compareOutputs(before, after);
  console.log(output === "json" ? JSON.stringify({ changes }, null, 2) : changesAsMarkdown(changes));
  const severities = changes.flatMap(({ effects }) => effects.map(({ severity }) => severity));
  const gravest = SEVERITIES.findLast((severity) => severities.includes(severity));
  if (failOn && gravest && isAtLeast(gravest, failOn)) {
    throw new KubeupError("refused", `This change is rated "${gravest}", and --fail-on is "${failOn}".`);
  }
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("say what a deploy would do, from two synthesized outputs alone")
    .argument("<before>", "the folder that `cdktf synth` wrote for the deployed code")
    .argument("<after>", "the same for the changed code")
    .addOption(new Option("--fail-on <severity>", "exit with 4 on an effect this grave or graver").choices(SEVERITIES))
    .addOption(new Option("-o, --output <format>", "how to print it").choices(["markdown", "json"]).default("markdown"))
    .action(diff);
}
