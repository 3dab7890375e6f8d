import { isVerified, specDigest, writeRecord } from "../../cluster/record";
import { shared, type Situation } from "../../cluster/situation";
import { clusterStep } from "../../cluster/step";
import { validateControlPlane } from "../../control-plane/validate";
import type { Task, Work } from "../../core/task";
import { awaitServices } from "../../network/await-services";
import { installDns } from "../../network/install-dns";
import { restartReaders } from "../../node/files/restart-readers";
import { SmokeTest } from "./test";

const testOf = shared(({ spec, absent }) => new SmokeTest(spec, absent));

function planSmoke({ spec, cluster }: Situation, earlier: readonly Task[]): Work | undefined {
  if (!isVerified(spec, cluster?.record)) return { reason: "it has not passed with this spec" };
  return earlier.length > 0 ? { reason: "after a change" } : undefined;
}

/** Apart from the test, so that its pods start beside kube-proxy's and CoreDNS's. */
export const startSmoke = clusterStep({
  name: "start-smoke",
  title: "Start the smoke test's pods",
  nature: "check",
  after: [validateControlPlane],
  needsApi: true,
  plan: planSmoke,
  run: (_work, { kubectl, situation }) => testOf(situation).start(kubectl),
});

export const smoke = clusterStep({
  name: "smoke",
  title: "Run the smoke test",
  nature: "reviewed",
  after: [awaitServices, installDns, restartReaders, startSmoke],
  needsApi: true,
  plan: planSmoke,
  async run(_work, { session, kubectl, situation }) {
    session.notice(await testOf(situation).finish(session, kubectl));
    await writeRecord(kubectl, "smoke", specDigest(session.spec));
  },
  effect: (_work, { situation, next }) => next.setRecord("smoke", specDigest(situation.spec)),
});
