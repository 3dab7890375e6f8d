// The objects that have left the code and are still in the cluster. A release that names one takes it over.
import { describeObject, nameOf, type ObjectName, without } from "../../spec/objects";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import { putRecord } from "../cluster/record";
import { type LiveObject, liveObjects } from "./live-objects";

const KEPT_NAME = "kubeup-kept";

export interface KeptObject extends ObjectName {
  /** Tells it from an object that somebody has made since under its name. */
  readonly uid: string;
  /** The release that had it. */
  readonly release: string;
  /** Set under `reclaimPolicy: "Delete"`. It goes once the run's other releases have had their chance to take it over. */
  readonly isDoomed?: boolean;
}

export function asKept(object: LiveObject, release: string): KeptObject {
  return { ...nameOf(object), uid: object.metadata.uid, release };
}

export function keptAmong(live: readonly LiveObject[], kept: readonly KeptObject[]): LiveObject[] {
  const uids = new Set(kept.map(({ uid }) => uid));
  return live.filter(({ metadata }) => uids.has(metadata.uid));
}

/** Those of the kept objects that are still there. */
export async function liveKept(kubectl: Kubectl, kept: readonly KeptObject[]): Promise<LiveObject[]> {
  return keptAmong(await liveObjects(kubectl, kept), kept);
}

export function parseKept(configMaps: readonly (KubeObject & { data?: { objects?: string } })[]): KeptObject[] {
  const text = configMaps.find(({ metadata }) => metadata.name === KEPT_NAME)?.data?.objects;
  return JSON.parse(text ?? "[]") as KeptObject[];
}

export async function readKept(kubectl: Kubectl): Promise<KeptObject[]> {
  return parseKept(await kubectl.list("configmaps", { fields: `metadata.name=${KEPT_NAME}` }));
}

export function writeKept(kubectl: Kubectl, objects: readonly KeptObject[]): Promise<void> {
  return putRecord(kubectl, KEPT_NAME, { objects: JSON.stringify(objects) });
}

export async function addKept(kubectl: Kubectl, objects: readonly KeptObject[]): Promise<void> {
  if (objects.length > 0) await writeKept(kubectl, [...without(await readKept(kubectl), objects), ...objects]);
}

export function describeKept(object: KeptObject): string {
  return `${describeObject(object)} (of ${object.release})`;
}
