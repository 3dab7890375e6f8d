import { readFileSync } from "node:fs";
import { join } from "node:path";
import { logicalId } from "../../lib/spec/addresses";
import { KubeupError } from "../../lib/support/errors";
import { valueAt } from "../../lib/support/json";
import { inScratchDirectory } from "../../lib/support/scratch";
import { type Cost, inFreshProcess } from "./fresh-process";
import type { Row, Trial } from "./trial";

const STACKS = {
  "an empty stack": { source: "", machines: 0 },
  "3 + 5 on AWS": {
    source: `
      const { Cluster, Master, Minions, Network, ProviderSelector } = require("cdktf-kubeup");
      const provider = new ProviderSelector(stack, "provider", { name: "aws", aws: { region: "eu-west-1" } });
      const network = new Network(stack, "network", { provider, adminCidrs: ["203.0.113.0/24"] });
      const cluster = new Cluster(stack, "bench", { network, kubernetesVersion: "1.34.3" });
      new Master(stack, "master", { cluster, count: 3 });
      new Minions(stack, "minion", { cluster, count: 5 });`,
    machines: 8,
  },
} as const;

type StackName = keyof typeof STACKS;

type SynthMeasurement = `synth, ${StackName}, ${"time" | "memory"}`;

/** A process lasts under a second, so one hiccup would decide a single sample. */
const REPEATS = 5;

/** Both figures are those of the whole process, from its start. */
function app(source: string): string {
  return `
    const { App, TerraformStack } = require("cdktf");
    const app = new App({ outdir: process.argv[1] });
    const stack = new TerraformStack(app, "bench");
    ${source}
    app.synth();
    console.log(JSON.stringify({ seconds: performance.now() / 1000, mebibytes: process.resourceUsage().maxRSS / 2 ** 10 }));`;
}

/** How many instances Terraform would make. */
function awsMachines(outdir: string): number {
  const document: unknown = JSON.parse(readFileSync(join(outdir, "stacks", "bench", "cdk.tf.json"), "utf8"));
  return ["pool_master", "pool_minion"]
    .map((piece) => logicalId("bench", piece))
    .filter((id) => valueAt(document, ["resource", "aws_instance", id]))
    .flatMap((id) => Object.keys(valueAt(document, ["locals", id]) ?? {})).length;
}

function measure(name: StackName): Promise<Cost> {
  return inScratchDirectory(async (outdir) => {
    const cost = await inFreshProcess<Cost>(app(STACKS[name].source), outdir);
    const machines = awsMachines(outdir);
    if (machines === STACKS[name].machines) return cost;
    throw new KubeupError("failed", `The synth of ${name} gave ${machines} machines.`);
  });
}

export const synthTrial: Trial<SynthMeasurement> = async (_time, note) => {
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const name of Object.keys(STACKS) as StackName[]) {
      const { seconds, mebibytes } = await measure(name);
      note(`synth, ${name}, time`, seconds);
      note(`synth, ${name}, memory`, mebibytes);
    }
  }
};

export const SYNTH_ROWS: readonly Row<SynthMeasurement>[] = [
  { what: "synth, 3 + 5 on AWS, time", against: "synth, an empty stack, time", target: 2 },
  { what: "synth, 3 + 5 on AWS, memory", against: "synth, an empty stack, memory", target: 1.5 },
];
