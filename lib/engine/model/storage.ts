// What a probe finds of the volumes after a deploy. The bricks' real places depend on the cluster's history.
import type { Node } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import { fingerprint } from "../config/managed-file";
import { allowList } from "../storage/allow-list";
import { type GlusterVolume, NO_STORAGE, type StorageFacts } from "../storage/facts";
import { GLUSTERD, isOn, machineTag } from "../storage/layout";
import { mountUnit, mountUnitFile } from "../storage/mounts";
import { type Offer, offerOf } from "../storage/offers";
import { isStorageNode } from "../storage/pool";

function glusterVolumes(spec: Spec, servers: readonly Node[]): Record<string, GlusterVolume> {
  const volumes = Object.entries(spec.volumes ?? {}).flatMap(([name, { gluster, sizeGiB }]) => {
    if (!gluster) return [];
    const { replicaCount, distributionCount, allowAddresses } = gluster;
    const bricks = servers.map((node) => ({ address: node.address, folder: `${name}.${machineTag(node)}.1` }));
    const sets = Array.from({ length: distributionCount }, (_, set) =>
      bricks.slice(set * replicaCount, (set + 1) * replicaCount),
    );
    const allowed = allowList(spec, allowAddresses);
    return [[name, { version: 1, isStarted: true, hasQuota: true, sets, allowed, sizeGiB }] as const];
  });
  return Object.fromEntries(volumes);
}

export type StorageModel = (node: Node) => { storage: StorageFacts; units: string[] };

/** What all nodes share is worked out once, since it takes a look at each of them. */
export function storageModel(spec: Spec, nodes: readonly Node[]): StorageModel {
  const servers = nodes.filter(isStorageNode);
  const volumes = glusterVolumes(spec, servers);
  const allMounts = Object.fromEntries(
    Object.keys(volumes).map((name) => [name, fingerprint(mountUnitFile(name, servers)).sha256]),
  );
  const allBricks = Object.values(volumes).flatMap(({ sets }) => sets.flat());
  return (node) => {
    const mounts = node.roles.includes("minion") ? allMounts : {};
    const units = Object.keys(mounts).map(mountUnit);
    if (!isStorageNode(node)) return { storage: { ...NO_STORAGE, mounts }, units };
    const peers = servers.flatMap(({ id, address }) => (id === node.id ? [] : [{ uuid: id, names: [address] }]));
    const bricks = allBricks.flatMap((brick) => (isOn(brick, node) ? [brick.folder] : []));
    const storage = { ...NO_STORAGE, owner: spec.uid, uuid: node.id, peers, volumes, bricks, mounts };
    return { storage, units: [...units, GLUSTERD] };
  };
}

export function convergedOffers({ volumes = {} }: Spec): Offer[] {
  return Object.entries(volumes).map(([name, volume]) => offerOf(name, volume));
}
