// Reads what `cdktf synth` wrote.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { KubeupError, messageOf } from "./errors";
import { projectRoot, resolveUserPath } from "./paths";
import { decodeText } from "./text";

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

type Annotation = Readonly<Record<"constructPath" | "level" | "message", string>>;

interface Manifest {
  readonly stacks?: Readonly<
    Record<string, { readonly workingDirectory: string; readonly annotations?: readonly Annotation[] }>
  >;
}

/** Leaves out cdktf's comments, which hold construct paths and its version. */
export function readJson<Content>(path: string): Content | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(decodeText(readFileSync(path)), (key, value: unknown) =>
      key === "//" ? undefined : value,
    ) as Content;
  } catch (error) {
    throw new KubeupError("input", `${path} is not valid JSON: ${messageOf(error)}`);
  }
}

/** The project's `cdktf.json`. */
export function projectSettings(): { readonly app?: unknown; readonly context?: object; readonly output?: string } {
  return readJson(join(projectRoot(), "cdktf.json")) ?? {};
}

export function outputDirectory(): string {
  return resolveUserPath(projectSettings().output ?? "cdktf.out");
}

/** Each stack's folder by its name. Undefined if nothing was synthesized there. */
export function stackDirectories(output: string): Map<string, string> | undefined {
  const stacks = readJson<Manifest>(join(output, "manifest.json"))?.stacks;
  return stacks && new Map(Object.entries(stacks).map(([name, stack]) => [name, join(output, stack.workingDirectory)]));
}

export function readStackDocument(directory: string): StackDocument | undefined {
  return readJson(join(directory, "cdk.tf.json"));
}

export function synthWarnings(output: string): string[] {
  return Object.values(readJson<Manifest>(join(output, "manifest.json"))?.stacks ?? {})
    .flatMap(({ annotations = [] }) => annotations)
    .flatMap(({ constructPath, level, message }) =>
      level.endsWith("warn") ? [`Warning: [${constructPath}] ${message}`] : [],
    );
}
