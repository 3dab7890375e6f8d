// The options that several verbs take, so that each has one name and one help text.
import { type Command, InvalidArgumentError, Option } from "commander";

export interface NodesOption {
  /** For `chooseNodes`. */
  readonly nodes?: string[];
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

function parseWords(text: string, earlier: readonly string[] = []): string[] {
  const words = text.split(",").map((word) => word.trim());
  // An empty variable in a script must not come to mean all nodes.
  if (words.includes("")) throw new InvalidArgumentError("Give names of nodes, pools or roles, with commas between.");
  return [...earlier, ...words];
}

export function nodesOption(): Option {
  return new Option("--nodes <names>", "only these nodes, pools or roles, with commas between").argParser(parseWords);
}

/** The first format is the default. */
export function outputOption(...formats: [string, ...string[]]): Option {
  return new Option("-o, --output <format>", "how to print").choices(formats).default(formats[0]);
}

export function yesOption(): Option {
  return new Option("-y, --yes", "do not ask first");
}

export function printKubeconfigOption(): Option {
  return new Option("--print", "print the kubeconfig itself, with its private key, and write no file");
}

export function withClusterOptions(verb: Command): Command {
  return verb
    .option("-c, --cluster <name>", "the cluster, when the project has several")
    .option("--stack <name>", "the stack to look in, when the project has several");
}

/** @param source where the verb finds the spec without `--spec` */
export function withLocateOptions(verb: Command, source: string): Command {
  return withClusterOptions(verb).option("--spec <file>", `read a resolved spec from this file, not from ${source}`);
}

/** Gathers the values of an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withOutputOptions(verb: Command): Command {
  return verb
    .addOption(outputOption("simple", "raw", "json"))
    .option("-v, --verbose", "also show what the nodes print");
}
