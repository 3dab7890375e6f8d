// Reads what `cdktf synth` wrote.
import { join } from "node:path";
import { KubeupError, messageOf } from "./errors";
import { readIfPresent } from "./files";
import { projectRoot, resolveUserPath } from "./paths";

/** Terraform blocks by name, by type. */
export type Blocks = Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, unknown>>>>>>;

/** A `cdk.tf.json`. Values that are tokens stand as Terraform expressions. */
export interface StackDocument {
  readonly locals?: Readonly<Record<string, unknown>>;
  readonly terraform?: { readonly required_providers?: object };
  readonly variable?: Readonly<Record<string, { readonly default?: unknown; readonly sensitive?: boolean }>>;
  readonly resource?: Blocks;
  readonly data?: Blocks;
  readonly module?: Blocks[string];
}

interface Manifest {
  readonly stacks?: Readonly<Record<string, { readonly workingDirectory: string }>>;
}

/** Leaves out cdktf's comments, which hold construct paths and its version. */
function readJson<Content>(path: string): Content | undefined {
  const text = readIfPresent(path);
  try {
    if (text === undefined) return undefined;
    return JSON.parse(text, (key, value: unknown) => (key === "//" ? undefined : value)) as Content;
  } catch (error) {
    throw new KubeupError("input", `${path} is not valid JSON: ${messageOf(error)}`);
  }
}

export function outputDirectory(): string {
  return resolveUserPath(readJson<{ output?: string }>(join(projectRoot(), "cdktf.json"))?.output ?? "cdktf.out");
}

/** Each stack's folder by its name. Undefined if nothing was synthesized there. */
export function stackDirectories(output: string): Map<string, string> | undefined {
  const stacks = readJson<Manifest>(join(output, "manifest.json"))?.stacks;
  return stacks && new Map(Object.entries(stacks).map(([name, stack]) => [name, join(output, stack.workingDirectory)]));
}

export function readStackDocument(directory: string): StackDocument | undefined {
  return readJson(join(directory, "cdk.tf.json"));
}
