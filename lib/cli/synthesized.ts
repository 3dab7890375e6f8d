import { join } from "node:path";
import { clusterOf } from "../spec/addresses";
import type { Outline } from "../spec/outline";
import { KubeupError } from "../support/errors";
import { readIfPresent } from "../support/files";
import { projectRoot, resolveUserPath } from "../support/paths";

/** A stack as `cdktf synth` wrote it. Values that are tokens stand as Terraform expressions. */
export interface SynthesizedStack {
  readonly name: string;
  readonly directory: string;
  readonly outlines: readonly Outline[];
  readonly terraformProviders: readonly string[];
  /** The container engines that its clusters ask for by name. */
  readonly engines: readonly string[];
  /** Each cluster's `upgrade.drainTimeoutSeconds`, unless it is a token. */
  readonly drainSeconds: Readonly<Record<string, number | undefined>>;
}

interface PieceInput {
  readonly name?: string;
  readonly settings?: { readonly engine?: string };
  readonly upgrade?: { readonly drainTimeoutSeconds?: number | string };
}

interface StackDocument {
  readonly locals?: Readonly<Record<string, unknown>>;
  readonly terraform?: { readonly required_providers?: object };
  readonly resource?: {
    readonly terraform_data?: Readonly<Record<string, { input?: PieceInput }>>;
  };
}

interface Manifest {
  readonly stacks: Readonly<Record<string, { readonly workingDirectory: string }>>;
}

function readJson<Content>(path: string): Content | undefined {
  const text = readIfPresent(path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as Content);
  } catch (error) {
    throw new KubeupError("input", `${path} is not valid JSON: ${(error as Error).message}`);
  }
}

function pieces<Value>(byId: Readonly<Record<string, Value>> | undefined, piece: string): Value[] {
  return Object.entries(byId ?? {}).flatMap(([id, value]) => (clusterOf(id, piece) === undefined ? [] : [value]));
}

export function readStack(directory: string): Omit<SynthesizedStack, "name"> {
  const { locals, terraform, resource } = readJson<StackDocument>(join(directory, "cdk.tf.json")) ?? {};
  return {
    directory,
    outlines: pieces(locals, "outline") as Outline[],
    terraformProviders: Object.keys(terraform?.required_providers ?? {}),
    engines: pieces(resource?.terraform_data, "network").flatMap(({ input }) => input?.settings?.engine ?? []),
    drainSeconds: Object.fromEntries(
      pieces(resource?.terraform_data, "spec").flatMap(({ input: { name = "", upgrade } = {} }) =>
        typeof upgrade?.drainTimeoutSeconds === "string" ? [] : [[name, upgrade?.drainTimeoutSeconds]],
      ),
    ),
  };
}

export function outputDirectory(): string {
  return resolveUserPath(readJson<{ output?: string }>(join(projectRoot(), "cdktf.json"))?.output ?? "cdktf.out");
}

/** The project's stacks that hold a cluster. Undefined until it has been synthesized. */
export function synthesizedStacks(): SynthesizedStack[] | undefined {
  const output = outputDirectory();
  const manifest = readJson<Manifest>(join(output, "manifest.json"));
  if (!manifest) return undefined;
  return Object.entries(manifest.stacks)
    .map(([name, { workingDirectory }]) => ({ name, ...readStack(join(output, workingDirectory)) }))
    .filter(({ outlines }) => outlines.length > 0);
}
