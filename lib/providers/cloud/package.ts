import { readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_ROOT = join(__dirname, "..", "..", "..");

/** Whether one of the optional cloud packages can be loaded. Asking loads none of it. */
export function packageProblems(name: string): string[] {
  try {
    require.resolve(`${name}/package.json`);
    return [];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    const { peerDependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")) as {
      peerDependencies: Record<string, string>;
    };
    const version = peerDependencies[name]?.replace("^", "");
    return [`this provider needs the package ${name}, which is not installed. Run: npm install ${name}@${version}`];
  }
}
