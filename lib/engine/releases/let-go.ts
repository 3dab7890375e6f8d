import { describeObject, finder, nameOf, type ObjectName, without } from "../../spec/objects";
import { virtualNodeAccount } from "../../spec/virtual-nodes";
import { KubeupError } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import { listed } from "../../support/words";
import type { Kubectl } from "../cluster/kubectl";
import type { Session } from "../ssh/session";
import { isKeptByChart } from "./charts";
import { allManifestObjects } from "./contents";
import { addKept, asKept, keptAmong, readKept } from "./kept";
import { type LiveObject, liveObjects } from "./live-objects";
import { objectsWithData } from "./losses";
import { isCreatedBy, managerOf, type Owner, setFieldOwners } from "./ownership";
import type { ReclaimPolicy } from "./records";

const DELETE_SECONDS = 300;

/** Waits until they are gone. kubectl's own wait takes five objects a second. */
export async function deleteObjects(kubectl: Kubectl, objects: readonly LiveObject[]): Promise<void> {
  await kubectl.send(["delete", "--ignore-not-found", "--wait=false"], objects.map(nameOf));
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  let left = objects;
  await waitUntilSettled(DELETE_SECONDS, async () => {
    left = (await liveObjects(kubectl, left)).filter(({ metadata }) => uids.has(metadata.uid));
    return left.length > 0 ? [`not yet deleted: ${listed(left.map(describeObject))}`] : [];
  });
}

/** Takes a manifest's own fields off somebody else's object. If that cannot do without them, they stay. */
async function withdrawFields(session: Session, kubectl: Kubectl, object: LiveObject, manager: string): Promise<void> {
  const owners = object.metadata.managedFields ?? [];
  if (!owners.some((owner) => owner.manager === manager)) return;
  await kubectl.apply([nameOf(object)], manager).catch(async (error: unknown) => {
    if (!(error instanceof KubeupError) || !error.message.includes("is invalid")) throw error;
    await setFieldOwners(
      kubectl,
      object,
      owners.filter((owner) => owner.manager !== manager),
    );
    session.notice(
      `${describeObject(object)} keeps the fields that the release set, since it is not valid without them.`,
    );
  });
}

/**
 * Ends a release's hold on objects that have left it. Every deletion of a release's objects is decided here: what it
 * did not create stays, and so does what holds data, or what another manifest has now.
 */
export async function letGo(
  session: Session,
  kubectl: Kubectl,
  owner: Owner & { readonly reclaimPolicy?: ReclaimPolicy },
  candidates: readonly ObjectName[],
): Promise<void> {
  if (candidates.length === 0) return;
  const found = await liveObjects(kubectl, candidates);
  const live = without(found, keptAmong(found, await readKept(kubectl)));
  // A virtual node's provider may have registered its Node anew, with the rights that this release gave it.
  const hasProvider = live.some(
    (object) => object.metadata.name === virtualNodeAccount(owner.name) && isCreatedBy(object, owner),
  );
  const foreign = live.filter((object) => !isCreatedBy(object, owner) && !(hasProvider && object.kind === "Node"));
  if (!owner.isChart) for (const object of foreign) await withdrawFields(session, kubectl, object, managerOf(owner));

  const findWanted = finder(await allManifestObjects(session, kubectl.shell));
  const own = without(live, foreign);
  const withData = await objectsWithData(kubectl, own);
  // An heir tells by the list of kept objects that it is to take one over.
  const staying = own.filter((object) => withData.includes(object) || isKeptByChart(object) || findWanted(object));
  const kept = staying.map((object) => ({
    ...asKept(object, owner.name),
    ...(owner.reclaimPolicy === "Delete" && !isKeptByChart(object) && { isDoomed: true }),
  }));
  await addKept(kubectl, kept);
  await deleteObjects(kubectl, without(own, staying).reverse());

  const say = (objects: readonly ObjectName[], words: string): void => {
    if (objects.length > 0) session.notice(`Kept ${listed(objects.map(describeObject))}, ${words}.`);
  };
  say(foreign, `which ${owner.name} did not create`);
  say(
    kept.filter((object) => !object.isDoomed && !findWanted(object)),
    `which left ${owner.name}, and may hold data`,
  );
}
