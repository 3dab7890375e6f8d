import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { run } from "../../support/process";

interface ProcessFacts {
  readonly parent: number;
  readonly started: string;
  readonly args: readonly string[];
}

async function factsOf(pid: number): Promise<ProcessFacts> {
  if (process.platform === "linux") {
    // The fields after the program's name, which may itself hold spaces. Slim images have no ps.
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return { parent: Number(fields[1]), started: fields[19] ?? "", args };
  }
  const line = await run("ps", ["-ww", "-o", "ppid=,lstart=,args=", "-p", String(pid)], { env: { LC_ALL: "C" } });
  const [parent, ...words] = line.trim().split(/\s+/);
  return { parent: Number(parent), started: words.slice(0, 5).join(" "), args: words.slice(5) };
}

export interface TerraformRun {
  /** The pid and the start time, as a pid alone is used again. */
  readonly id: string;
  /** Terraform tells neither data sources nor provisioners, so this goes by its command line. */
  readonly isDestroy: boolean;
  /** Whether the command line narrows the run to some resources. */
  readonly isTargeted: boolean;
}

export function isDestroyCommand(args: readonly string[]): boolean {
  const verb = args.slice(1).find((arg) => !arg.startsWith("-"));
  return verb === "destroy" || args.some((arg) => /^--?destroy(=true)?$/.test(arg));
}

/** The Terraform process that runs this hook: its parent, or that of the provider in between. */
export async function terraformRun(): Promise<TerraformRun> {
  const isBetween = ({ args }: ProcessFacts): boolean =>
    args.some((arg) => basename(arg).startsWith("terraform-provider-") || arg.includes("cdktf-kubeup/hook"));
  let pid = process.ppid;
  let facts = await factsOf(pid);
  // A version manager's `node` may be a process of its own too.
  while (isBetween(facts)) {
    pid = facts.parent;
    facts = await factsOf(pid);
  }
  const isTargeted = facts.args.some((arg) => /^--?(target|exclude)\b/.test(arg));
  return { id: `${pid} ${facts.started}`, isDestroy: isDestroyCommand(facts.args), isTargeted };
}
