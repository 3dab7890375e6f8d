import type { Spec } from "../../spec/schema";
import type { Kubectl } from "../cluster/kubectl";
import { RECORD_LABEL } from "../cluster/record";
import { losesData, type Offer } from "./offers";

/** A backup's PersistentVolumes are older than the volumes' data, so they must not be what has it deleted. */
export async function retainAfterRestore(kubectl: Kubectl, { volumes = {} }: Spec): Promise<void> {
  const patch = JSON.stringify({ spec: { persistentVolumeReclaimPolicy: "Retain" } });
  for (const offer of await kubectl.list<Offer>("persistentvolumes", { labels: RECORD_LABEL })) {
    const { name } = offer.metadata;
    if (losesData(offer) && (!Object.hasOwn(volumes, name) || offer.status?.phase === "Released"))
      await kubectl.run(["patch", "persistentvolume", name, `--patch=${patch}`]);
  }
}
