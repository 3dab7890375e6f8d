// Whose an object is, and whose its fields are.
import { OWN_PREFIX } from "../../spec/constants";
import { nameOf, type ObjectName } from "../../spec/objects";
import type { Kubectl } from "../cluster/kubectl";
import { type FieldOwner, type LiveObject, liveObjects } from "./live-objects";
import { recordName, type ReleaseRecord } from "./records";

/** On each object that a manifest has created, with the manifest's name. */
export const CREATED_BY = `${OWN_PREFIX}created-by`;
export const HELM_NAME = "meta.helm.sh/release-name";
export const HELM_NAMESPACE = "meta.helm.sh/release-namespace";
/** The manager of the marks that are put on an object that exists. */
export const MARKER = "kubeup-marks";

/** What tells a release from another of its name. */
export type Owner = Pick<ReleaseRecord, "isChart" | "namespace"> & { readonly name: string };

export function managerOf({ isChart, name }: Owner): string {
  return isChart ? "helm" : `kubeup-release-${name}`;
}

export function isCreatedBy({ metadata: { annotations = {} } }: LiveObject, owner: Owner): boolean {
  if (!owner.isChart) return annotations[CREATED_BY] === owner.name;
  return annotations[HELM_NAME] === owner.name && annotations[HELM_NAMESPACE] === owner.namespace;
}

/** @param marks such as `key=value` and `key-` */
export async function annotate(kubectl: Kubectl, objects: readonly ObjectName[], ...marks: string[]): Promise<void> {
  await kubectl.send(["annotate", "--overwrite", `--field-manager=${MARKER}`, ...marks], objects.map(nameOf));
}

export async function setFieldOwners(
  kubectl: Kubectl,
  object: ObjectName,
  owners: readonly FieldOwner[],
): Promise<void> {
  // An empty list would mean no change.
  const patch = JSON.stringify({ metadata: { managedFields: owners.length > 0 ? owners : [{}] } });
  await kubectl.send(["patch", "--type=merge", `--patch=${patch}`], [nameOf(object)]);
}

/**
 * Marks what a manifest with one of the first records has created. A record is written before its objects, so an
 * object that is older, or that another wrote to first, is somebody else's.
 */
export async function markFirstRecord(kubectl: Kubectl, name: string, record: ReleaseRecord): Promise<void> {
  if (record.reclaimPolicy || record.isChart) return;
  const manager = managerOf({ ...record, name });
  const [since] = await liveObjects(kubectl, [recordName(name)]);
  const created = (await liveObjects(kubectl, record.objects)).filter(({ metadata }) => {
    const { creationTimestamp, managedFields = [], annotations = {} } = metadata;
    const ownTime = managedFields.find((owner) => owner.manager === manager)?.time;
    const isEarlier = (other: FieldOwner): boolean =>
      other.manager !== manager && !other.subresource && (other.time ?? "") < (ownTime ?? "");
    const isOlder = !since || creationTimestamp < since.metadata.creationTimestamp;
    return ownTime !== undefined && !isOlder && !annotations[CREATED_BY] && !managedFields.some(isEarlier);
  });
  await annotate(kubectl, created, `${CREATED_BY}=${name}`);
}
