// A restored webhook's server may run on a minion that has yet to join, and the join is among the writes that it refuses.
import { nameOf, type ObjectName } from "../../../spec/objects";
import { KubeupError } from "../../../support/errors";
import { waitUntilSettled } from "../../../support/wait";
import type { Kubectl } from "../../cluster/kubectl";
import { writeRecord } from "../../cluster/record";
import { clusterStep } from "../../cluster/step";
import { smoke } from "../smoke/step";

const KINDS = ["validatingwebhookconfigurations", "mutatingwebhookconfigurations"] as const;
const MANAGER = "kubeup-restore";
/** Workloads stay under the webhook. */
const NOT_THE_RESTORE = {
  name: MANAGER,
  expression:
    "!(request.userInfo.username in ['kubernetes-admin', 'kubernetes-super-admin']) && " +
    "!(request.resource.resource in ['nodes', 'leases', 'certificatesigningrequests'])",
};

interface Configuration extends ObjectName {
  readonly webhooks?: readonly { readonly name: string }[];
}

/** Runs beside `kubeadm init`, which writes as soon as the API answers. */
export async function exemptRestore(kubectl: Kubectl, hasEnded: () => boolean): Promise<void> {
  await waitUntilSettled(900, async () => {
    const wasLastChance = hasEnded();
    try {
      const found = await kubectl.list<Configuration>(KINDS, { seconds: 5 });
      const exempting = found.map((each) => ({
        ...nameOf(each),
        webhooks: each.webhooks?.map(({ name }) => ({ name, matchConditions: [NOT_THE_RESTORE] })),
      }));
      await kubectl.apply(exempting, MANAGER);
      if (found.length > 0) await writeRecord(kubectl, "webhooks", "exempting");
      return [];
    } catch (error) {
      if (!(error instanceof KubeupError) || wasLastChance) throw error;
      return [error.message];
    }
  });
}

export const endExemption = clusterStep({
  name: "end-exemption",
  title: "Put the administrator under the restored webhooks again",
  after: [smoke],
  needsApi: true,
  plan: ({ cluster }) => (cluster?.record.webhooks ? { reason: "a restore was exempt from them" } : undefined),
  async run(_work, { kubectl }) {
    // First, since a webhook that is still down would refuse it.
    await writeRecord(kubectl, "webhooks", "");
    await kubectl.apply((await kubectl.list<Configuration>(KINDS)).map(nameOf), MANAGER);
  },
  effect: (_work, { next }) => next.setRecord("webhooks", ""),
});
