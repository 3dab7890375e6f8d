import { type Command, type CommandOptions, InvalidArgumentError, Option } from "commander";
import type { Session } from "../../engine/session";
import { locateCluster, type LocateOptions } from "../locate";
import { inSession, type RunSettings } from "../operations";
import type { OutputOptions } from "../output/output";

export type VerbOptions = LocateOptions & OutputOptions & { readonly parallel?: number };

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

/** Adds a verb with the options of all that work on a deployed cluster. */
export function clusterVerb(program: Command, name: string, description: string, options?: CommandOptions): Command {
  return program
    .command(name, options)
    .description(description)
    .option("-c, --cluster <name>", "the cluster, when the project has several")
    .option("--stack <name>", "the stack, when several hold a cluster of that name")
    .option("--spec <file>", "read a resolved spec from this file, not from Terraform's state")
    .addOption(
      new Option("-o, --output <format>", "how to print progress and the result")
        .choices(["simple", "raw", "json"])
        .default("simple"),
    )
    .option("-v, --verbose", "also show what the nodes print")
    .option("--parallel <count>", "how many nodes to work on at once (default: 16)", parseCount);
}

export async function onCluster<T>(
  options: VerbOptions,
  settings: Pick<RunSettings, "verb" | "impatient">,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const { output, verbose, parallel } = options;
  return inSession(await locateCluster(options), { ...settings, output, verbose, parallelism: parallel }, work);
}
