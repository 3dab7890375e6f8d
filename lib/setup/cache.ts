import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { exclusively } from "../support/exclusively";
import { cachePath } from "../support/paths";

/** A folder in the cache, filled by `make` the first time. It appears whole or not at all. */
export async function cachedDirectory(name: string, make: (directory: string) => Promise<void>): Promise<string> {
  const directory = cachePath(name);
  if (existsSync(directory)) return directory;
  return exclusively(directory, async () => {
    if (existsSync(directory)) return directory;
    const draft = `${directory}.draft`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft);
    await make(draft);
    renameSync(draft, directory);
    return directory;
  });
}
