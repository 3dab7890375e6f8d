import { join } from "node:path";
import { KubeupError } from "../support/errors";
import { findProgram, run } from "../support/process";
import { inScratchDirectory } from "../support/scratch";

export function findConda(): string | undefined {
  return ["micromamba", "mamba", "conda"].find(findProgram);
}

/** Lends a folder that holds these conda-forge packages. */
export function withCondaPackages(
  packages: readonly string[],
  use: (prefix: string) => void | Promise<void>,
): Promise<void> {
  const conda = findConda();
  if (!conda) {
    throw new KubeupError(
      "tool",
      `Without internet access ${packages.join(", ")} must come from conda-forge. Install micromamba, mamba or conda.`,
    );
  }
  return inScratchDirectory(async (directory) => {
    const prefix = join(directory, "env");
    await run(conda, [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      ...packages,
    ]);
    await use(prefix);
  });
}
