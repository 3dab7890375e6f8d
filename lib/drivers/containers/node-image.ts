import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../support/digest";
import { exclusively } from "../../support/exclusively";
import { cachePath, packagedFile } from "../../support/paths";
import type { ContainerEngine } from "./engine";
import { limitFlags } from "./run-flags";

const CONTEXT = packagedFile("drivers", "containers", "image");

/** Lends a Debian root file system as a tar archive, in place of the base image that a registry would give. */
export type OfflineBase = (use: (archive: string) => Promise<void>) => Promise<void>;

function imageName(): string {
  const files = readdirSync(CONTEXT).sort();
  const digest = sha256(Buffer.concat(files.map((file) => readFileSync(join(CONTEXT, file)))));
  return `localhost/kubeup-node:${digest.slice(0, 12)}`;
}

/** Builds the node image unless the engine has it, and returns its name. */
export async function ensureNodeImage(
  engine: ContainerEngine,
  say: (line: string) => void,
  offlineBase?: OfflineBase,
): Promise<string> {
  const name = imageName();
  // Outside the lock first, or the machines of a deploy would ask in turn.
  if (await engine.has("image", name)) return name;
  return exclusively(cachePath("node-image"), async () => {
    if (await engine.has("image", name)) return name;
    say(`Building the node image ${name}. This happens once.`);
    const flags = engine.name === "podman" ? ["--layers=false", ...limitFlags()] : [];
    const base = "localhost/kubeup-base:trixie";
    if (offlineBase && !(await engine.has("image", base))) {
      await offlineBase(async (archive) => void (await engine.run(["import", archive, base])));
    }
    // The package mirror of a closed network is often reachable from the host alone.
    const offline = offlineBase ? ["--network=host", `--build-arg=BASE=${base}`] : [];
    await engine.run(["build", ...flags, ...offline, "--file", join(CONTEXT, "Containerfile"), "--tag", name, CONTEXT]);
    return name;
  });
}
