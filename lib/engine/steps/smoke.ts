import { isVerified, specDigest, writeRecord } from "../cluster/record";
import { smokeTest } from "../smoke/test";
import { clusterStep } from "../step";
import { validateControlPlane } from "./validate-control-plane";

export const smoke = clusterStep({
  name: "smoke",
  title: "Run the smoke test",
  after: [validateControlPlane],
  needsApi: true,
  plan({ spec, cluster }, earlier) {
    if (!isVerified(spec, cluster?.record)) return { reason: "it has not passed with this spec", withdraw: false };
    return earlier.length > 0 ? { reason: "after a change", withdraw: true } : undefined;
  },
  async run({ withdraw }, { session, kubectl }) {
    // Or a failure now would be forgotten by the next run, which has nothing left to change.
    if (withdraw) await writeRecord(kubectl, "smoke", "");
    session.notice(await smokeTest(session, kubectl));
    await writeRecord(kubectl, "smoke", specDigest(session.spec));
  },
});
