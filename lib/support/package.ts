import { readFileSync } from "node:fs";
import { packagedFile } from "./paths";

/** The release for a new stack whose author names none. No deployed cluster depends on it. */
export const SUGGESTED_KUBERNETES_VERSION = "1.34.3";

interface OwnPackage {
  readonly name: string;
  readonly version: string;
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** This library's `package.json`. */
export function ownPackage(): OwnPackage {
  return JSON.parse(readFileSync(packagedFile("..", "package.json"), "utf8")) as OwnPackage;
}
