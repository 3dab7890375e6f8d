// An admission rule can refuse every write, those of its own removal too. Only the rules themselves are exempt.
import { describeObject, finder } from "../../spec/objects";
import { listed } from "../../support/words";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import type { Situation } from "../cluster/situation";
import type { Session } from "../ssh/session";
import { allManifestObjects } from "./contents";
import { deleteObjects } from "./let-go";
import type { LiveObject } from "./live-objects";
import { isCreatedBy, markFirstRecord } from "./ownership";
import { isAsRecorded, isSameRelease, type ReleaseRecord } from "./records";

const KINDS = [
  "validatingwebhookconfigurations",
  "mutatingwebhookconfigurations",
  "validatingadmissionpolicybindings",
] as const;

type Rule = KubeObject & LiveObject & { readonly webhooks?: readonly { readonly name: string }[] };

/** The releases that this run removes or applies with another content. */
function changing({ spec, cluster }: Situation): [string, ReleaseRecord][] {
  return Object.entries(cluster?.releases ?? {}).filter(
    ([name, { digest, attempted = "" }]) => !isAsRecorded({ digest: digest || attempted }, spec.releases?.[name]),
  );
}

/** Deletes those of the changing releases' rules that `goes` picks, and returns them. */
async function lift(
  kubectl: Kubectl,
  situation: Situation,
  goes: (rule: Rule, name: string, record: ReleaseRecord) => boolean,
): Promise<Rule[]> {
  const releases = changing(situation);
  if (releases.length === 0 || (await kubectl.list(KINDS)).length === 0) return [];
  for (const [name, record] of releases) {
    const rules = record.objects.filter(({ apiVersion }) => apiVersion.startsWith("admissionregistration.k8s.io/"));
    if (rules.length > 0) await markFirstRecord(kubectl, name, { ...record, objects: rules });
  }
  const lifted = (await kubectl.list<Rule>(KINDS)).filter((rule) =>
    releases.some(([name, record]) => isCreatedBy(rule, { ...record, name }) && goes(rule, name, record)),
  );
  await deleteObjects(kubectl, lifted);
  return lifted;
}

/** Comes before a run's first write. A rule that any manifest has now, as after a rename, stays in force. */
export async function removeDepartedRules(session: Session, kubectl: Kubectl, situation: Situation): Promise<void> {
  const { releases = {} } = situation.spec;
  if (changing(situation).length === 0) return;
  const findWanted = finder(await allManifestObjects(session, kubectl.shell));
  await lift(kubectl, situation, (rule, name, record) => {
    // What a chart still holds shows only when Helm renders it.
    if (record.isChart && isSameRelease(record, releases[name])) return false;
    return !findWanted(rule);
  });
}

/** After a failure: lifts the webhook that did not answer, if this run is to apply its release anew. Says whether it did. */
export async function liftDeadWebhook(
  session: Session,
  kubectl: Kubectl,
  situation: Situation,
  failure: string,
): Promise<boolean> {
  const dead = /failed calling webhook \\?"([^"\\]+)/.exec(failure)?.[1];
  if (dead === undefined) return false;
  const lifted = await lift(kubectl, situation, ({ webhooks = [] }) => webhooks.some(({ name }) => name === dead));
  if (lifted.length > 0)
    session.notice(
      `The webhook ${dead} does not answer, so ${listed(lifted.map(describeObject))} is away until its release is applied.`,
    );
  return lifted.length > 0;
}
