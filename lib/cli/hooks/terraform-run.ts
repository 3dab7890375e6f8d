import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { split } from "shlex";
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
  /** The addresses after `-target`, and after OpenTofu's `-exclude`. */
  readonly targets: readonly string[];
  readonly excluded: readonly string[];
  /** Whether either narrows the run. */
  readonly isTargeted: boolean;
  readonly skipsRefresh: boolean;
  readonly appliesSavedPlan: boolean;
  /** The addresses after `-replace`. */
  readonly replaced: readonly string[];
}

function verbOf(args: readonly string[]): string | undefined {
  return args.slice(1).find((arg) => !arg.startsWith("-"));
}

function isPlanFile(arg: string): boolean {
  return !/^-|\.tfvars(\.json)?$/.test(arg) && existsSync(arg);
}

export function isDestroyCommand(args: readonly string[]): boolean {
  return verbOf(args) === "destroy" || args.some((arg) => /^--?destroy(=true)?$/.test(arg));
}

/** What a command asks for, with the flags that Terraform takes from the environment. */
export function readCommand(given: readonly string[], environment: NodeJS.ProcessEnv): Omit<TerraformRun, "id"> {
  const added = ["TF_CLI_ARGS", `TF_CLI_ARGS_${verbOf(given)}`].flatMap((name) => split(environment[name] ?? ""));
  const args = [...given, ...added];
  const valuesOf = (flag: string): string[] =>
    args.flatMap((arg, index) => {
      const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
      return name === flag ? [value ?? args[index + 1] ?? ""] : [];
    });
  const addressesOf = (flag: string): string[] =>
    [...valuesOf(flag), ...valuesOf(`${flag}-file`).flatMap((file) => readFileSync(file, "utf8").split("\n"))]
      .map((address) => address.replace(/\s+/g, ""))
      .filter((address) => /^\w/.test(address));
  const [targets, excluded] = [addressesOf("target"), addressesOf("exclude")];
  const isTargeted = targets.length + excluded.length > 0;
  return {
    isDestroy: isDestroyCommand(args),
    targets,
    excluded,
    isTargeted,
    appliesSavedPlan: verbOf(given) === "apply" && isPlanFile(given.findLast(Boolean) ?? ""),
    skipsRefresh: args.some((arg) => /^--?refresh=(false|f|0)$/i.test(arg)),
    replaced: addressesOf("replace"),
  };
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
  return { id: `${pid} ${facts.started}`, ...readCommand(facts.args, process.env) };
}
