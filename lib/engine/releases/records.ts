import type { ReleaseSpec } from "../../spec/schema";
import { sha256 } from "../../support/digest";
import type { Kubectl } from "../cluster/kubectl";
import { recordObject } from "../cluster/record";

const NAME_PREFIX = "kubeup-release-";

export interface ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** What the cluster remembers of a release, so that it can be removed once the code no longer has it. */
export interface ReleaseRecord {
  readonly isChart: boolean;
  readonly namespace: string;
  readonly dependsOn: string[];
  /** Of the release as it was last applied with success. Empty while it is being applied. */
  readonly digest: string;
  /** All that a manifest may have created. */
  readonly objects: readonly ObjectName[];
}

export function releaseDigest({ namespace, chart, manifest }: ReleaseSpec): string {
  return sha256(JSON.stringify({ namespace, chart, manifest }));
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

export function writeReleaseRecord(kubectl: Kubectl, name: string, record: ReleaseRecord): Promise<void> {
  return kubectl.apply([recordObject(NAME_PREFIX + name, { release: JSON.stringify(record) })]);
}

export async function deleteReleaseRecord(kubectl: Kubectl, name: string): Promise<void> {
  await kubectl.run(["delete", "configmap", NAME_PREFIX + name, "--ignore-not-found"]);
}
