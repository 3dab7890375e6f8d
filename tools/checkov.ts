import { join } from "node:path";
import { cachedDirectory } from "../lib/setup/cache";
import { findConda } from "../lib/setup/conda";
import { cachePath } from "../lib/support/paths";
import { run } from "../lib/support/process";

const VERSION = "3.2.489";
const FOLDER = `test-checkov-${VERSION}`;

/** The program's first line names the folder in which it was installed, so Python is given it as a script. */
export const CHECKOV = [cachePath(FOLDER, "env", "bin", "python"), cachePath(FOLDER, "env", "bin", "checkov")] as const;

export async function ensureCheckov(say: (line: string) => void): Promise<void> {
  await cachedDirectory(FOLDER, async (directory) => {
    say("Fetching checkov from conda-forge.");
    const flags = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
    await run(findConda() ?? "micromamba", [
      "create",
      ...flags,
      "--prefix",
      join(directory, "env"),
      `checkov==${VERSION}`,
    ]);
  });
}
