import { clusterOf } from "../../spec/addresses";
import type { Outline } from "../../spec/outline";
import { KubeupError } from "../../support/errors";
import { outputDirectory, readStackDocument, stackDirectories } from "../../support/synth-output";
import type { DeclaredLogins } from "./current-keys";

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
  /** By cluster. */
  readonly logins: Readonly<Record<string, DeclaredLogins | undefined>>;
}

interface PieceInput {
  readonly name?: string;
  readonly machines?: DeclaredLogins;
  readonly settings?: { readonly engine?: string };
  readonly upgrade?: { readonly drainTimeoutSeconds?: number | string };
}

function pieces<Value>(byId: Readonly<Record<string, Value>> | undefined, piece: string): Value[] {
  return Object.entries(byId ?? {}).flatMap(([id, value]) => (clusterOf(id, piece) === undefined ? [] : [value]));
}

export function readStack(directory: string): Omit<SynthesizedStack, "name"> {
  const { locals, terraform, resource } = readStackDocument(directory) ?? {};
  const data: Readonly<Record<string, { input?: PieceInput }>> | undefined = resource?.terraform_data;
  return {
    directory,
    outlines: pieces(locals, "outline") as Outline[],
    terraformProviders: Object.keys(terraform?.required_providers ?? {}),
    engines: pieces(data, "network").flatMap(({ input }) => input?.settings?.engine ?? []),
    logins: Object.fromEntries(pieces(data, "spec").map(({ input: { name = "", machines } = {} }) => [name, machines])),
    drainSeconds: Object.fromEntries(
      pieces(data, "spec").flatMap(({ input: { name = "", upgrade } = {} }) =>
        typeof upgrade?.drainTimeoutSeconds === "string" ? [] : [[name, upgrade?.drainTimeoutSeconds]],
      ),
    ),
  };
}

/** The project's stacks that hold a cluster. Undefined until it has been synthesized. */
export function synthesizedStacks(): SynthesizedStack[] | undefined {
  const directories = stackDirectories(outputDirectory());
  if (!directories) return undefined;
  return [...directories]
    .map(([name, directory]) => ({ name, ...readStack(directory) }))
    .filter(({ outlines }) => outlines.length > 0);
}

export function chosenStacks(wanted: string | undefined): SynthesizedStack[] {
  const stacks = synthesizedStacks();
  if (!stacks) {
    throw new KubeupError(
      "input",
      `There are no stacks in ${outputDirectory()}. In your project, run \`cdktf synth\`.`,
    );
  }
  if (stacks.length === 0) {
    throw new KubeupError(
      "input",
      `No stack in ${outputDirectory()} holds a Cluster. Add one and run \`cdktf synth\`. One that is still deployed must be put back to be destroyed.`,
    );
  }
  const chosen = stacks.filter(({ name }) => wanted === undefined || name === wanted);
  if (chosen.length > 0) return chosen;
  const known = stacks.map(({ name }) => name).join(", ");
  throw new KubeupError("input", `No stack named "${wanted}" holds a cluster. Use one of ${known}.`);
}
