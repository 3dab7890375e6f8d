import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "./digest";

/** The digest of a file's bytes, or of the names and bytes of all below a folder. */
export function sha256OfTree(path: string): string {
  if (!statSync(path).isDirectory()) return sha256(readFileSync(path));
  const entries = readdirSync(path).sort();
  return sha256(JSON.stringify(entries.map((name) => [name, sha256OfTree(join(path, name))])));
}
