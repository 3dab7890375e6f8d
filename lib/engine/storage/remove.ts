import { isStorageNode } from "../../spec/nodes";
import { KubeupError, messageOf } from "../../support/errors";
import { omit } from "../../support/lists";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "../cluster/kubectl";
import { clusterStep, nodeStep } from "../cluster/step";
import { GLUSTERD } from "../cluster/units";
import { predictUnits } from "../node/files/managed-file";
import { script } from "../ssh/script";
import { gluster } from "./gluster";
import { BRICKS, GLUSTER_PREFIX } from "./layout";
import { mountUnit, unmount } from "./mounts";
import { claimOf, deleteOffer, losesData, type Offer, predictOffer, withdrawnOffers } from "./offers";
import { ownStorage, poolOf, predictStorage } from "./pool";
import { arrangeVolumes } from "./provide";

/** For a claim that this run has deleted with its chart, and whose pods are ending. */
const RELEASE_SECONDS = 60;

async function awaitUnclaimed(kubectl: Kubectl, name: string): Promise<void> {
  await waitUntilSettled(RELEASE_SECONDS, async () => {
    const offers = await kubectl.list<Offer>("persistentvolumes", { fields: `metadata.name=${name}` });
    return offers.flatMap((offer) => claimOf(offer) ?? []).map((claim) => `the claim ${claim} still holds it`);
  }).catch((error: unknown) => {
    const advice =
      'Put the volume back in the code, or delete the claim: a release keeps it unless its reclaimPolicy is "Delete".';
    throw new KubeupError("refused", `volume "${name}" stays as it is: ${messageOf(error)}. ${advice}`);
  });
}

const deleteBricks = script(__dirname, "delete-bricks", { BRICKS: "text", VOLUME: "text" });

export const withdrawVolumes = clusterStep({
  name: "withdraw-volumes",
  title: "Withdraw the volumes that have left the code",
  nature: "destructive",
  after: [arrangeVolumes],
  needsApi: true,
  plan: ({ spec, cluster }) =>
    withdrawnOffers(spec, cluster?.offers).map((offer) => {
      const [{ name }, deletes] = [offer.metadata, losesData(offer)];
      return { reason: `${name} (its data is ${deletes ? "DELETED" : "kept"})`, name, deletes };
    }),
  async run({ name, deletes }, { session, situation, kubectl }) {
    await awaitUnclaimed(kubectl, name);
    const pool = poolOf(situation);
    const volume = pool.volume(name);
    if (deletes && volume && pool.speaker) {
      const shell = session.shell(pool.speaker, withdrawVolumes.name);
      if (volume.isStarted) await gluster(shell, ["volume", "stop", GLUSTER_PREFIX + name, "force"]);
      await gluster(shell, ["volume", "delete", GLUSTER_PREFIX + name]);
    }
    await session.inParallel(deletes ? pool.present : [], (node) =>
      deleteBricks(session.shell(node, withdrawVolumes.name), { BRICKS, VOLUME: name }),
    );
    // It goes last, since it is what tells the next run to finish this.
    await deleteOffer(kubectl, name);
  },
  effect({ name, deletes }, { situation, next }) {
    predictOffer(next, name);
    for (const node of deletes ? poolOf(situation).present : []) {
      predictStorage(next, node, ({ volumes, bricks }) => ({
        volumes: omit(volumes, [name]),
        bricks: bricks.filter((folder) => !folder.startsWith(`${name}.`)),
      }));
    }
  },
});

export const unmountVolumes = nodeStep({
  name: "unmount-volumes",
  title: "Unmount the volumes that have left the code",
  after: [withdrawVolumes],
  needsApi: true,
  plan({ facts, roles }, { spec }) {
    const isWanted = (name: string): boolean => roles.includes("minion") && spec.volumes?.[name]?.gluster !== undefined;
    const volumes = Object.keys(facts.storage.mounts).filter((name) => !isWanted(name));
    return volumes.length > 0 ? { reason: volumes.join(", "), volumes } : undefined;
  },
  run: ({ volumes }, { shell }) => unmount(shell, volumes),
  effect({ volumes }, context) {
    predictUnits(context, volumes.map(mountUnit), false);
    predictStorage(context.next, context.node, ({ mounts }) => ({ mounts: omit(mounts, volumes) }));
  },
});

export const stopGluster = script(__dirname, "leave", { FORGET: "flag" });

export const leaveStorage = nodeStep({
  name: "leave-storage",
  title: "Stop Gluster",
  after: [arrangeVolumes],
  needsApi: true,
  plan: (node, { spec }) =>
    !isStorageNode(node) && ownStorage(node, spec).owner ? { reason: "it is no storage node any more" } : undefined,
  async run(_work, { shell }) {
    await stopGluster(shell, { FORGET: true });
  },
  effect(_work, context) {
    predictUnits(context, [GLUSTERD], false);
    predictStorage(context.next, context.node, () => ({ owner: undefined, uuid: undefined, peers: [], volumes: {} }));
  },
});
