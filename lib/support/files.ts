import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";

export function makePrivateDirectory(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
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

/** Terraform runs hooks side by side; this lets one process at a time work on `path`. */
export async function exclusively<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  makePrivateDirectory(dirname(path));
  const release = await lock(path, {
    realpath: false,
    stale: 30_000,
    retries: { forever: true, retries: 10, minTimeout: 25, maxTimeout: 250 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
