import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { AssetSpec } from "../spec/schema";
import { KubeupError } from "../support/errors";
import { sha256OfTree } from "../support/tree-digest";
import type { SessionOptions } from "./session";

/** A session, or whatever else knows the stack's folder. */
export interface AssetHolder {
  readonly options: Pick<SessionOptions, "directory">;
}

/** Where a file or folder that the spec names is on this computer, checked to be the one that it means. */
export function assetPath(session: AssetHolder, asset: AssetSpec): string {
  const path = resolve(session.options.directory ?? "", asset.path);
  if (existsSync(path) && sha256OfTree(path) === asset.sha256) return path;
  throw new KubeupError(
    "input",
    `${path} is missing, or is not what the spec means. Synthesize the code that was deployed, or run \`cdktf deploy\`.`,
  );
}
