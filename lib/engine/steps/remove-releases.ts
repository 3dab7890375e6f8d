import { inDependencyOrder } from "../../spec/releases";
import { uninstallChart } from "../releases/charts";
import { letGo } from "../releases/let-go";
import { markFirstRecord } from "../releases/ownership";
import { deleteReleaseRecord, isSameRelease } from "../releases/records";
import { clusterStep } from "../step";
import { installPrograms } from "./install-programs";
import { labelNodes } from "./label-nodes";

/** Before any is applied, since a renamed chart cannot be installed while the old one owns its objects. */
export const removeReleases = clusterStep({
  name: "remove-releases",
  title: "Remove charts and manifests",
  after: [installPrograms, labelNodes],
  needsApi: true,
  plan({ spec, cluster }) {
    const records = cluster?.releases ?? {};
    const gone = inDependencyOrder(records)
      .reverse()
      .flatMap((name) =>
        records[name] && !isSameRelease(records[name], spec.releases?.[name]) ? [{ name, ...records[name] }] : [],
      );
    return gone.map((record) => ({ reason: record.name, record }));
  },
  async run({ record }, { session, kubectl }) {
    await markFirstRecord(kubectl, record.name, record);
    const objects = record.isChart ? await uninstallChart(kubectl, record, record.objects) : record.objects;
    await letGo(session, kubectl, record, objects);
    await deleteReleaseRecord(kubectl, record.name);
  },
});
