import type { Command } from "commander";
import { declaredClusters } from "../../review/declared";
import { mermaidGraph } from "../../review/graph";
import { stacksIn } from "../../review/output";
import { KubeupError } from "../../support/errors";
import { outputDirectory } from "../../support/synth-output";

interface GraphOptions {
  readonly cluster?: string;
  readonly stack?: string;
  readonly markdown?: boolean;
}

function graph(output: string, options: GraphOptions): string {
  const all = [...stacksIn(output)].flatMap(([stack, directory]) =>
    declaredClusters(directory).map((cluster) => ({ stack, name: cluster.spec.name, cluster })),
  );
  const chosen = all.filter(
    ({ stack, name }) => stack === (options.stack ?? stack) && name === (options.cluster ?? name),
  );
  if (chosen.length > 0) return mermaidGraph(chosen.map(({ cluster }) => cluster));
  const known = all.map(({ name, stack }) => `${name} (stack ${stack})`).join(", ");
  throw new KubeupError(
    "input",
    known ? `No such cluster. Use one of ${known}.` : `No stack in ${output} holds a Cluster.`,
  );
}

export function addGraph(program: Command): void {
  program
    .command("graph")
    .description("draw the zones, networks and pools of the synthesized clusters as Mermaid")
    .argument("[output]", "the folder that `cdktf synth` wrote (default: the project's)")
    .option("-c, --cluster <name>", "only this cluster")
    .option("--stack <name>", "only this stack")
    .option("--markdown", "put it in a code block, which GitHub and GitLab draw")
    .action((output: string | undefined, options: GraphOptions) => {
      const text = graph(output ?? outputDirectory(), options);
      console.log(options.markdown ? ["```mermaid", text, "```"].join("\n") : text);
    });
}
