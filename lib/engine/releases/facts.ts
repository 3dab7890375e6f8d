import type { Spec } from "../../spec/schema";
import { omit } from "../../support/lists";
import { type ClusterFacts, objectsIn } from "../cluster/facts";
import type { Prediction } from "../cluster/prediction";
import type { Situation } from "../cluster/situation";
import type { Probe } from "../ssh/probe";
import { type KeptObject, parseKept } from "./kept";
import { isAsRecorded, parseReleaseRecords, type ReleaseRecord } from "./records";

declare module "../cluster/facts" {
  interface ClusterFacts {
    readonly releases: Readonly<Record<string, ReleaseRecord>>;
    /** How each release differs from its record, for those that do. Only a plan looks for that. */
    readonly releaseDrift?: Readonly<Record<string, string>>;
    readonly kept: readonly KeptObject[];
  }
}

export const releasesProbe: Probe<Pick<ClusterFacts, "releases" | "kept">> = {
  parse(report) {
    const configMaps = objectsIn(report, "ConfigMap");
    return { releases: parseReleaseRecords(configMaps), kept: parseKept(configMaps) };
  },
};

/** The objects of each manifest that has changed or left the code. */
export function changedManifests(spec: Spec, cluster: ClusterFacts | undefined): Situation["changedManifests"] {
  return Object.fromEntries(
    Object.entries(cluster?.releases ?? {}).flatMap(([name, record]) =>
      record.isChart || isAsRecorded(record, spec.releases?.[name]) ? [] : [[name, record.objects]],
    ),
  );
}

/** @param record none if the release is removed */
export function predictRecord(next: Prediction, name: string, record?: ReleaseRecord): void {
  next.setCluster(({ releases, releaseDrift = {} }) => ({
    releases: { ...omit(releases, [name]), ...(record && { [name]: record }) },
    releaseDrift: omit(releaseDrift, [name]),
  }));
}
