import type { Command } from "commander";
import type { Needs } from "../../setup/prepare";
import { KubeupError } from "../../support/errors";

interface SetupOptions {
  readonly provider?: string;
  readonly kubernetesVersion?: string;
  readonly printEnv?: boolean;
}

/** The Terraform provider that each cloud needs. */
const CLOUD_PLUGINS: Readonly<Record<string, string>> = { aws: "aws", gce: "google" };

/** A value that Terraform has yet to resolve. */
const isExpression = (value: string): boolean => value.includes("${");

async function needsOf({ provider, kubernetesVersion }: SetupOptions): Promise<Needs> {
  const { synthesizedStacks } = await import("../synthesized.js");
  const { versionProblems, withoutLeadingV } = await import("../../spec/versions.js");
  const { declaredClusters } = await import("../../review/declared.js");
  const { hasOwnSource } = await import("../../spec/software.js");
  const [problem] = kubernetesVersion === undefined ? [] : versionProblems(kubernetesVersion);
  if (problem) throw new KubeupError("input", problem);

  const stacks = synthesizedStacks() ?? [];
  const outlines = stacks.flatMap((stack) => stack.outlines);
  if (outlines.length === 0 && provider === undefined) {
    throw new KubeupError("input", "Found no cluster to set up for. Run `cdktf synth` first, or give --provider.");
  }
  const declared = outlines.map((outline) => outline.provider.name);
  const known = new Set([...Object.keys(CLOUD_PLUGINS), "hosts", "local", "mock", "vagrant", ...declared]);
  if (provider !== undefined && !known.has(provider)) {
    throw new KubeupError("input", `--provider "${provider}" is not known. Use one of ${[...known].join(", ")}.`);
  }
  const providers = provider === undefined ? declared : [provider];
  const specs = stacks.flatMap(({ directory }) => declaredClusters(directory)).map(({ spec }) => spec);
  const versions = specs
    .filter((spec) => !hasOwnSource(spec))
    .filter(({ provider: { name } }) => name !== "mock" && providers.includes(name))
    .map((spec) => spec.kubernetesVersion)
    .filter((version) => !isExpression(version));
  return {
    providers,
    isDisconnected: specs.length > 0 && specs.every(({ software }) => software?.disconnected === true),
    kubernetesVersions: (kubernetesVersion === undefined ? versions : [kubernetesVersion]).map(withoutLeadingV),
    terraformProviders: [
      "null",
      "external",
      ...providers.flatMap((name) => CLOUD_PLUGINS[name] ?? []),
      ...stacks.flatMap((stack) => stack.terraformProviders),
    ],
    engine: stacks.flatMap((stack) => stack.engines).find((name) => name === "docker" || name === "podman"),
  };
}

async function printEnvironment(): Promise<void> {
  const [{ terraformEnvironment }, { quote }] = await Promise.all([
    import("../../setup/terraform.js"),
    import("shlex"),
  ]);
  for (const [name, value] of Object.entries(terraformEnvironment())) console.log(`export ${name}=${quote(value)}`);
}

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("get the tools, images and software that a deploy needs")
    .option("--provider <name>", "set up for this provider (default: those of the synthesized stacks)")
    .option("--kubernetes-version <version>", "set up for this release (default: those of the synthesized stacks)")
    .option("--print-env", "only print the shell exports that Terraform and cdktf need after an offline set-up")
    .action(async (options: SetupOptions) => {
      if (options.printEnv) return printEnvironment();
      const { prepare } = await import("../../setup/prepare.js");
      await prepare(await needsOf(options), console.log);
    });
}
