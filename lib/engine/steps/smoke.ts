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
    if (!isVerified(spec, cluster?.record)) return { reason: "it has not passed with this spec" };
    return earlier.length > 0 ? { reason: "after a change" } : undefined;
  },
  async run(_work, { session, kubectl, situation }) {
    session.notice(await smokeTest(session, kubectl, situation.absent));
    await writeRecord(kubectl, "smoke", specDigest(session.spec));
  },
});
