// Builds the release from the project's history, with its own packages, for the tests that have no route out.
import { join } from "node:path";
import { cachedDirectory } from "../../lib/setup/cache";
import { messageOf } from "../../lib/support/errors";
import { run } from "../../lib/support/process";
import { RELEASE_COMMIT, RELEASE_FOLDER } from "./place";

cachedDirectory(RELEASE_FOLDER, async (cwd) => {
  console.log(`Building the release ${RELEASE_COMMIT.slice(0, 7)}. This happens once.`);
  const archive = join(cwd, "source.tar");
  await run("git", ["archive", `--output=${archive}`, RELEASE_COMMIT], { cwd: join(__dirname, "..", "..") });
  await run("tar", ["-xf", archive], { cwd });
  await run("npm", ["ci", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund"], { cwd });
  await run("npm", ["run", "build"], { cwd });
}).catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 8;
});
