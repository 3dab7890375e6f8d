// A volume with one release's programs and unpacked images, which all nodes read. In an image, the engine would copy
// them for each node, since containerd's folder has to be a volume.
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { KubeupError } from "../../support/errors";
import { exclusively } from "../../support/exclusively";
import { readIfPresent, writePrivateFile } from "../../support/files";
import { cachePath, packagedFile } from "../../support/paths";
import { LOOPBACK } from "../../support/ports";
import { attempt } from "../../support/process";
import type { Preparation } from "../driver";
import { freePort } from "./allocate";
import type { ContainerEngine } from "./engine";
import { commonFlags, nodeFlags } from "./run-flags";

const LABEL = "cdktf-kubeup.prepared";
/** boot-node.sh looks there. */
const MOUNT = "/usr/lib/kubeup/prepared";
const KEPT_VOLUMES = 3;
/** So that the machines of one deploy do not each wait for the same failure. */
const RETRY_MS = 5 * 60_000;

export interface Builder {
  readonly image: string;
  readonly publicKey: string;
  readonly identityFile: string;
}

/** Holds the time at which the volume was made, once it is whole. It is touched at each use. */
const notePath = (engine: ContainerEngine, volume: string): string => cachePath("prepared", `${engine.name}-${volume}`);

async function isWhole(engine: ContainerEngine, volume: string): Promise<boolean> {
  const note = readIfPresent(notePath(engine, volume));
  return Boolean(note) && note === (await engine.volumeCreation(volume));
}

async function fill(
  engine: ContainerEngine,
  volume: string,
  preparation: Preparation,
  builder: Builder,
): Promise<void> {
  const [label, port] = [`${LABEL}=${volume}`, await freePort()];
  await engine.removeContainers(label);
  if (await engine.volumeCreation(volume)) await engine.run(["volume", "rm", volume]);
  await engine.run(["volume", "create", `--label=${LABEL}=true`, volume]);
  try {
    const id = await engine.run([
      "run",
      ...commonFlags(engine.name).filter((flag) => !flag.startsWith("--restart")),
      ...nodeFlags({ name: "image" }),
      `--label=${label}`,
      `--volume=${volume}:${MOUNT}`,
      `--publish=${LOOPBACK}:${port}:22`,
      `--env=AUTHORIZED_KEY=${builder.publicKey}`,
      builder.image,
    ]);
    await preparation.run({ host: LOOPBACK, port, user: "root", identityFile: builder.identityFile });
    const input = readFileSync(packagedFile("drivers", "containers", "share-prepared.sh"), "utf8");
    await engine.run(["exec", "--interactive", id.trim(), "bash", "-s", MOUNT], { input });
  } finally {
    await engine.removeContainers(label);
  }
  writePrivateFile(notePath(engine, volume), (await engine.volumeCreation(volume)) ?? "");
}

/** The engine refuses to remove one that a container has. */
async function removeOld(engine: ContainerEngine): Promise<void> {
  const lastUse = (volume: string): number =>
    statSync(notePath(engine, volume), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const volumes = await engine.list(["volume", "ls", "--quiet", "--filter", `label=${LABEL}`]);
  for (const volume of volumes.sort((a, b) => lastUse(b) - lastUse(a)).slice(KEPT_VOLUMES))
    await attempt(engine.name, ["volume", "rm", volume]);
}

/** The flags that give a node the volume. If that cannot be made there are none, and the deploy installs on the node. */
export async function preparedFlags(
  engine: ContainerEngine,
  preparation: Preparation,
  builder: Builder,
): Promise<string[]> {
  const volume = `kubeup-prepared-${preparation.key}`;
  const failure = `${notePath(engine, volume)}.failed`;
  const make = async (): Promise<boolean> => {
    if (await isWhole(engine, volume)) return true;
    if (existsSync(failure) && Date.now() - statSync(failure).mtimeMs < RETRY_MS) return false;
    try {
      await fill(engine, volume, preparation, builder);
    } catch (error) {
      if (!(error instanceof KubeupError)) throw error;
      writePrivateFile(failure, "");
      await attempt(engine.name, ["volume", "rm", volume]);
      console.log(
        `Warning: Each node installs its own software, since none could be prepared for all.\n${error.message}`,
      );
      return false;
    }
    await removeOld(engine);
    return true;
  };
  // Outside the lock first, or the machines of a deploy would ask in turn.
  if (!(await isWhole(engine, volume)) && !(await exclusively(cachePath("prepared"), make))) return [];
  utimesSync(notePath(engine, volume), new Date(), new Date());
  return [`--volume=${volume}:${MOUNT}:ro`];
}
