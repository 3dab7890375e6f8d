import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { projectRoot } from "./paths";

export function makePrivateDirectory(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const own = join(projectRoot(), ".kubeup");
  if ((path + sep).startsWith(own + sep)) hideFromGit(own);
  return path;
}

/** Whatever the project's own `.gitignore` says. */
export function hideFromGit(folder: string): void {
  const list = join(folder, ".gitignore");
  if (!existsSync(list)) writeFileSync(list, "*\n", { mode: 0o600 });
}

/** Readers see the old content or the new, never a part. */
export function writePrivateFile(path: string, content: string): void {
  makePrivateDirectory(dirname(path));
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, path);
}

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}
