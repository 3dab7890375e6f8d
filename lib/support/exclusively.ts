import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import { makePrivateDirectory } from "./files";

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
