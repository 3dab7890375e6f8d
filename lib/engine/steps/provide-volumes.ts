import { fingerprint } from "../config/managed-file";
import { type PlannedNode, shared } from "../situation";
import { clusterStep, nodeStep, type Work } from "../step";
import { arrangement } from "../storage/arrangement";
import type { Peer } from "../storage/facts";
import { gluster } from "../storage/gluster";
import { BRICKS, dataFolder, GLUSTER_PREFIX, GLUSTERD, MOUNTS } from "../storage/layout";
import { mountUnit, mountUnitFile } from "../storage/mounts";
import { deleteOffer, isCurrent, losesData, type Offer, offerOf, sourceOf } from "../storage/offers";
import { isStorageNode, ownStorage, StoragePool } from "../storage/pool";
import { configure } from "./configure";
import { installPackages } from "./install-packages";
import { labelNodes } from "./label-nodes";

export const poolOf = shared(({ spec, nodes }) => new StoragePool(spec, nodes));

function isRunning({ facts }: PlannedNode, unit: string): boolean {
  return facts.activeUnits.includes(unit) && facts.enabledUnits.includes(unit);
}

/** The peer that the pool has at a node's address. */
function peerAt({ address }: Pick<PlannedNode, "address">, pool: StoragePool): Peer | undefined {
  return pool.state.peers.find(({ names }) => names.includes(address));
}

export const serveStorage = nodeStep({
  name: "serve-storage",
  title: "Start Gluster",
  needsApi: true,
  plan(node, situation) {
    if (!isStorageNode(node)) return undefined;
    const pool = poolOf(situation);
    const [own, known] = [ownStorage(node, situation.spec), peerAt(node, pool)];
    const heirOf = known && known.uuid !== own.uuid && Object.keys(own.volumes).length === 0 ? known : undefined;
    if (!heirOf && own.owner && isRunning(node, GLUSTERD)) return undefined;
    return { reason: heirOf ? "in the place of the machine that had its address" : "it does not run", heirOf };
  },
  async run({ heirOf }, { shell, situation }) {
    const { speaker, state } = poolOf(situation);
    const first = { uuid: state.uuid ?? "", names: [speaker?.address ?? ""] };
    const peers = [first, ...state.peers.filter((peer) => peer !== heirOf)];
    await shell.run("storage/serve", {
      BRICKS,
      CLUSTER_UID: situation.spec.uid,
      UUID: heirOf?.uuid ?? "",
      OPERATING_VERSION: state.operatingVersion ?? "",
      PEER_UUIDS: peers.map(({ uuid }) => uuid),
      PEER_NAMES: peers.map(({ names }) => names.at(-1) ?? ""),
      VOLUMES: heirOf ? Object.keys(state.volumes).map((name) => GLUSTER_PREFIX + name) : [],
    });
  },
});

export const arrangeVolumes = nodeStep({
  name: "arrange-volumes",
  title: "Make and mend the volumes",
  after: [configure, serveStorage],
  needsApi: true,
  plan(node, situation) {
    const pool = poolOf(situation);
    if (node.name !== pool.speaker?.name) return undefined;
    const isPeer = (uuid?: string): boolean => pool.state.peers.some((peer) => peer.uuid === uuid);
    const joining = pool.present
      .filter((other) => other !== pool.speaker && !peerAt(other, pool) && !isPeer(other.facts.storage.uuid))
      .map(({ name }) => name);
    const changes = arrangement(situation.spec, pool);
    const reason = [...joining.map((name) => `take in ${name}`), ...changes.map((change) => change.reason)].join("; ");
    return reason ? { reason, joining, changes } : undefined;
  },
  async run({ joining, changes }, { session, node, shell }) {
    for (const other of joining.map((name) => session.node(name))) {
      await shell.run("storage/befriend", { ADDRESS: other.address });
      // Otherwise it would know this node only by what a reverse lookup gives.
      await session.shell(other, arrangeVolumes.name).run("storage/befriend", { ADDRESS: node.address });
    }
    for (const { limit, commands } of changes) {
      if (limit) await shell.run("storage/limit", { VOLUME: limit.volume, BYTES: limit.bytes });
      for (const command of commands) await gluster(shell, command);
    }
  },
});

export const mountVolumes = nodeStep({
  name: "mount-volumes",
  title: "Mount the volumes",
  after: [arrangeVolumes],
  needsApi: true,
  plan(node, situation): (Work & { volumes: string[] }) | undefined {
    const { spec, cluster } = situation;
    if (!node.roles.includes("minion") || !spec.volumes) return undefined;
    const pool = poolOf(situation);
    // The mount makes the folder that pods get, so a volume is not offered before that has succeeded.
    const isOffered = (name: string): boolean =>
      pool.volume(name) !== undefined && (cluster?.offers.some(({ metadata }) => metadata.name === name) ?? false);
    const isMounted = (name: string): boolean =>
      node.facts.storage.mounts[name] === fingerprint(mountUnitFile(name, pool.members)).sha256 &&
      isRunning(node, mountUnit(name));
    const volumes = Object.entries(pool.speaker ? spec.volumes : {})
      .filter(([name, volume]) => volume.gluster && !pool.isLost(name) && !(isOffered(name) && isMounted(name)))
      .map(([name]) => name);
    return volumes.length > 0 ? { reason: volumes.join(", "), volumes } : undefined;
  },
  async run({ volumes }, { shell, situation }) {
    await shell.run("storage/mount", {
      MOUNTS,
      VOLUMES: volumes,
      UNITS: volumes.map(mountUnit),
      CONTENTS: volumes.map((name) => mountUnitFile(name, poolOf(situation).members).content.toString()),
    });
  },
});

interface Offering extends Work {
  readonly offer: Offer;
  /** Whether the object must go first, and its data before it. */
  readonly clears?: "object" | "data";
}

function planOffer(offer: Offer, found: Offer | undefined, canEmpty: boolean): Offering | undefined {
  const { name } = offer.metadata;
  if (!found) return { reason: `${name} (new)`, offer };
  if (sourceOf(found) !== sourceOf(offer)) return { reason: `${name} (its source changed)`, offer, clears: "object" };
  const isKept = isCurrent(found, offer);
  const isReleased = found.status?.phase === "Released";
  // Its data was retained, perhaps by hand, and an edit of some other prop must not bring Delete back.
  if (isReleased && !losesData(found) && losesData(offer)) return undefined;
  if (canEmpty && isReleased && losesData(isKept ? found : offer))
    return { reason: `${name} (its claim is gone, so its data is DELETED)`, offer, clears: "data" };
  return isKept ? undefined : { reason: `${name} (changed)`, offer };
}

export const offerVolumes = clusterStep({
  name: "offer-volumes",
  title: "Offer the volumes to claims",
  after: [installPackages, labelNodes, mountVolumes],
  needsApi: true,
  plan: (situation) =>
    Object.entries(situation.spec.volumes ?? {}).flatMap(([name, volume]) => {
      const found = situation.cluster?.offers.find(({ metadata }) => metadata.name === name);
      const pool = poolOf(situation);
      return planOffer(offerOf(name, volume), found, pool.speaker !== undefined && !pool.isLost(name)) ?? [];
    }),
  async run({ offer, clears }, { session, situation, kubectl }) {
    const { name } = offer.metadata;
    const { speaker } = poolOf(situation);
    if (clears === "data" && speaker)
      await session.shell(speaker, offerVolumes.name).run("storage/empty", { FOLDER: dataFolder(name) });
    if (clears) await deleteOffer(kubectl, name);
    await kubectl.apply([offer]);
  },
});
