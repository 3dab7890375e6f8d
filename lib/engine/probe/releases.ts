import { Kubectl } from "../cluster/kubectl";
import { liveObjects, matcher } from "../releases/live-objects";
import type { ReleaseRecord } from "../releases/records";
import type { Shell } from "../transport/shell";

/** The charts that were uninstalled by hand, and the manifests that have lost an object. */
export async function damagedReleases(
  master: Shell,
  records: Readonly<Record<string, ReleaseRecord>>,
): Promise<string[]> {
  const all = Object.entries(records);
  // A Job may delete itself once it has run.
  const lasting = ({ objects }: ReleaseRecord): ReleaseRecord["objects"] =>
    objects.filter(({ kind }) => kind !== "Job");
  const [charts, objects] = await Promise.all([
    all.some(([, record]) => record.isChart) ? master.run("probe/releases", {}, { answers: true }) : "",
    liveObjects(
      new Kubectl(master),
      all.flatMap(([, record]) => lasting(record)),
    ),
  ]);
  const exists = matcher(objects);
  const isWhole = (name: string, record: ReleaseRecord): boolean =>
    record.isChart ? charts.split("\n").includes(`${record.namespace}/${name}`) : lasting(record).every(exists);
  return all.filter(([name, record]) => !isWhole(name, record)).map(([name]) => name);
}
