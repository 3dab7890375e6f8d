import type { ManifestObject } from "../../spec/manifest";
import { finder, groupAndKind, nameOf, namespaceNamed, type ObjectName } from "../../spec/objects";
import type { ReleaseSpec } from "../../spec/schema";
import { messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "../cluster/kubectl";
import type { Session } from "../ssh/session";
import { manifestObjects } from "./contents";
import { keptAmong, type KeptObject } from "./kept";
import { type FieldOwner, type LiveObject, liveObjects } from "./live-objects";
import { CREATED_BY, managerOf, setFieldOwners } from "./ownership";

const isDefinition = ({ kind }: ObjectName): boolean => kind === "CustomResourceDefinition";

/** kubectl cannot follow one that only its user updates. */
function rollsOut(object: ManifestObject): boolean {
  const { spec } = object as { spec?: { updateStrategy?: { type?: string } } };
  return (
    /^apps\/.*\/(Deployment|DaemonSet|StatefulSet)$/.test(`${object.apiVersion}/${object.kind}`) &&
    spec?.updateStrategy?.type !== "OnDelete"
  );
}

/** Of the objects that exist, those that are not this manifest's to own: no release made them, or theirs still has them. */
function foreignObjects(
  manifests: ReadonlyMap<string, ManifestObject[]>,
  name: string,
  live: readonly LiveObject[],
  kept: readonly KeptObject[],
): LiveObject[] {
  const findKept = finder(keptAmong(live, kept));
  const others = [...manifests].filter(([other]) => other !== name);
  const finders = new Map(others.map(([other, objects]) => [other, finder(objects)]));
  return live.filter((object) => {
    const creator = object.metadata.annotations?.[CREATED_BY];
    return !findKept(object) && (creator === undefined || finders.get(creator)?.(object) !== undefined);
  });
}

/**
 * A forced apply takes the fields that it changes from their owners, and they would then go with the release. So the
 * owners get their share back, and only what the release has added is its alone.
 */
async function shareFields(kubectl: Kubectl, before: readonly LiveObject[], manager: string): Promise<void> {
  const findBefore = finder(before);
  const isOthers = (owner: FieldOwner): boolean => owner.manager !== manager && owner.subresource !== "status";
  for (const object of await liveObjects(kubectl, before)) {
    const earlier = findBefore(object)?.metadata.managedFields?.filter(isOthers) ?? [];
    const now = object.metadata.managedFields ?? [];
    if (JSON.stringify(earlier) === JSON.stringify(now.filter(isOthers))) continue;
    await setFieldOwners(kubectl, object, [...earlier, ...now.filter((owner) => !isOthers(owner))]);
  }
}

/** Little of a StorageClass can change in place, and the volumes that were made from it do not need it. */
async function applyOrReplace(kubectl: Kubectl, storageClass: ManifestObject, manager: string): Promise<void> {
  await kubectl.apply([storageClass], manager).catch(async (error: unknown) => {
    if (!/updates to \w+ are forbidden|field is immutable/.test(messageOf(error))) throw error;
    await kubectl.send(["delete"], [storageClass]);
    await kubectl.apply([storageClass], manager);
  });
}

/** kubectl's own wait takes five objects a second. */
function awaitDefinitions(kubectl: Kubectl, definitions: readonly ObjectName[], seconds: number): Promise<void> {
  const template =
    '{range .items[*]}{.metadata.name} {.status.conditions[?(@.type=="Established")].status}{"\\n"}{end}';
  return waitUntilSettled(seconds, async () => {
    const states = (await kubectl.send(["get", `--output=jsonpath=${template}`], definitions.map(nameOf))).split("\n");
    return definitions.flatMap(({ metadata: { name } }) =>
      states.includes(`${name} True`) ? [] : [`${name} is not established`],
    );
  });
}

export async function applyObjects(
  { session, kubectl }: { readonly session: Session; readonly kubectl: Kubectl },
  name: string,
  release: ReleaseSpec,
  given: readonly ManifestObject[],
  kept: readonly KeptObject[],
): Promise<void> {
  const { namespace, timeoutSeconds, wait } = release;
  const timeout = `--timeout=${timeoutSeconds}s`;
  const manager = managerOf({ name, namespace, isChart: false });
  const foreign = foreignObjects(
    await manifestObjects(session, kubectl.shell),
    name,
    await liveObjects(kubectl, given),
    kept,
  );
  const findForeign = finder(foreign);
  const objects = given.map((object) => {
    const annotations = { ...object.metadata.annotations, [CREATED_BY]: name };
    return findForeign(object) ? object : { ...object, metadata: { ...object.metadata, annotations } };
  });

  const isFoundation = (object: ObjectName): boolean => isDefinition(object) || object.kind === "Namespace";
  try {
    await kubectl.apply(objects.filter(isFoundation), manager);
    await kubectl.put("namespaces", namespaceNamed(namespace));
    await awaitDefinitions(kubectl, objects.filter(isDefinition), timeoutSeconds);
    const isClass = (object: ObjectName): boolean =>
      groupAndKind(object) === "storage.k8s.io/StorageClass" && !findForeign(object);
    for (const storageClass of objects.filter(isClass)) await applyOrReplace(kubectl, storageClass, manager);
    await kubectl.apply(
      objects.filter((object) => !isFoundation(object) && !isClass(object)),
      manager,
    );
  } finally {
    await shareFields(kubectl, foreign, manager);
  }
  if (wait) for (const object of objects.filter(rollsOut)) await kubectl.send(["rollout", "status", timeout], [object]);
}
