import type { ObjectName } from "../../spec/objects";
import type { ReleaseSpec } from "../../spec/schema";
import { sha256 } from "../../support/digest";
import type { Kubectl } from "../cluster/kubectl";
import { RECORD_LABEL, putRecord } from "../cluster/record";

const NAME_PREFIX = "kubeup-release-";

export type ReclaimPolicy = NonNullable<ReleaseSpec["reclaimPolicy"]>;

export interface RecordedObject extends ObjectName {
  /** Tells which of its fields were the release's when that was last applied. */
  readonly fields?: string;
}

/** What the cluster remembers of a release, so that it can be removed once the code no longer has it. */
export interface ReleaseRecord {
  readonly isChart: boolean;
  readonly namespace: string;
  readonly dependsOn: string[];
  /** Of the release as it was last applied with success. Empty while it is being applied. */
  readonly digest: string;
  /** The digest of what is being applied. */
  readonly attempted?: string;
  /** Changes with the values of its secret references, and says nothing of them. */
  readonly secrets?: string;
  /** All that it may have created or changed. */
  readonly objects: readonly RecordedObject[];
  /** The first records lack it. Their manifests' objects bear no mark, and their charts' objects are not listed. */
  readonly reclaimPolicy?: ReclaimPolicy;
}

export function releaseDigest({ namespace, chart, manifest, literals }: ReleaseSpec): string {
  return sha256(JSON.stringify({ namespace, chart, manifest, literals }));
}

/** False if the release has left the code, has changed, or was not applied to its end. */
export function isAsRecorded({ digest }: Pick<ReleaseRecord, "digest">, release: ReleaseSpec | undefined): boolean {
  return release !== undefined && releaseDigest(release) === digest;
}

/** What is recorded of a release beside its objects. */
export function recordHeading(release: ReleaseSpec): Omit<ReleaseRecord, "objects"> {
  const { chart, namespace, dependsOn, reclaimPolicy = "Retain" } = release;
  return { isChart: chart !== undefined, namespace, dependsOn, reclaimPolicy, digest: releaseDigest(release) };
}

/** Helm cannot move a release to another namespace, nor take over a manifest's objects. */
export function isSameRelease(record: ReleaseRecord, release: ReleaseSpec | undefined): boolean {
  if (!release || record.isChart !== (release.chart !== undefined)) return false;
  return !record.isChart || record.namespace === release.namespace;
}

/** By release name, from the engine's config maps. */
export function parseReleaseRecords(
  configMaps: readonly { metadata: { name: string }; data?: object }[],
): Record<string, ReleaseRecord> {
  const own = configMaps.filter(({ metadata }) => metadata.name.startsWith(NAME_PREFIX));
  return Object.fromEntries(
    own.map(({ metadata, data }) => [
      metadata.name.slice(NAME_PREFIX.length),
      JSON.parse((data as { release: string }).release) as ReleaseRecord,
    ]),
  );
}

export async function readReleaseRecords(kubectl: Kubectl): Promise<Record<string, ReleaseRecord>> {
  return parseReleaseRecords(await kubectl.list("configmaps", { labels: RECORD_LABEL }));
}

export function recordName(release: string): ObjectName {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name: NAME_PREFIX + release, namespace: "kube-system" } };
}

export function writeReleaseRecord(kubectl: Kubectl, name: string, record: ReleaseRecord): Promise<void> {
  return putRecord(kubectl, NAME_PREFIX + name, { release: JSON.stringify(record) });
}

export async function deleteReleaseRecord(kubectl: Kubectl, name: string): Promise<void> {
  await kubectl.send(["delete", "--ignore-not-found"], [recordName(name)]);
}
