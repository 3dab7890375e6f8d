import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** A file that ships with the package, by its path under `lib/`. The same from `lib/` and from `dist/`. */
export function packagedFile(...parts: string[]): string {
  return join(__dirname, "..", "..", "lib", ...parts);
}

/** The nearest folder with a `cdktf.json`. Terraform runs hooks in a stack's folder below it. */
export function projectRoot(): string {
  if (process.env.KUBEUP_PROJECT) return resolve(process.env.KUBEUP_PROJECT);
  for (let directory = process.cwd(); ; directory = dirname(directory)) {
    if (existsSync(join(directory, "cdktf.json"))) return directory;
    if (directory === dirname(directory)) return process.cwd();
  }
}

/** Paths in a spec are relative to the project or to `~`, so that the spec is the same on every machine. */
export function resolveUserPath(path: string): string {
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : resolve(projectRoot(), path);
}

export function clusterPath(cluster: string, ...parts: string[]): string {
  return join(projectRoot(), ".kubeup", cluster, ...parts);
}

export function cachePath(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "kubeup", ...parts);
}

export function kubeconfigPath(cluster: string): string {
  return clusterPath(cluster, "kubeconfig");
}
