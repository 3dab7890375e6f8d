import { basename } from "node:path";
import { KubeupError } from "../support/errors";
import { readStackDocument, stackDirectories } from "../support/synth-output";

/** Each stack's folder by its name, from the folder that `cdktf synth` wrote or from one stack's. */
export function stacksIn(output: string): Map<string, string> {
  const stacks = stackDirectories(output);
  if (!stacks) {
    if (readStackDocument(output)) return new Map([[basename(output), output]]);
    throw new KubeupError("input", `${output} holds no synthesized stack. Give the folder that \`cdktf synth\` wrote.`);
  }
  for (const [name, directory] of stacks) {
    if (readStackDocument(directory)) continue;
    throw new KubeupError("input", `The stack ${name} in ${output} has no cdk.tf.json. Synthesize it without --hcl.`);
  }
  return stacks;
}
