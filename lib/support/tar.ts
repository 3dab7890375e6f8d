import { basename, dirname, join } from "node:path";
import { run } from "./process";
import { inScratchDirectory } from "./scratch";

/** Lends `use` a tar archive of one file or folder, under its own name. */
export function withArchiveOf<T>(path: string, use: (archive: string) => Promise<T>): Promise<T> {
  return inScratchDirectory(async (directory) => {
    const archive = join(directory, "archive.tar");
    // The variable keeps macOS from adding files of its own, which Helm would take for templates.
    await run("tar", ["-c", "-f", archive, "-C", dirname(path), `./${basename(path)}`], {
      env: { COPYFILE_DISABLE: "1" },
    });
    return use(archive);
  });
}
