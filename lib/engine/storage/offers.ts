import { OWN_PREFIX, roleLabel } from "../../spec/constants";
import type { Spec } from "../../spec/schema";
import type { VolumeSpec } from "../../spec/settings";
import { sha256 } from "../../support/digest";
import { type ClusterFacts, objectsIn } from "../cluster/facts";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import type { Prediction } from "../cluster/prediction";
import { RECORD_LABEL } from "../cluster/record";
import type { Probe } from "../ssh/probe";
import { dataFolder } from "./layout";

const DIGEST = `${OWN_PREFIX}digest`;

interface Source {
  readonly local?: { readonly path: string };
  readonly nfs?: { readonly server: string; readonly path: string; readonly readOnly?: boolean };
}

/** A PersistentVolume that the engine made. */
export interface Offer extends KubeObject {
  readonly spec: Source & {
    readonly persistentVolumeReclaimPolicy: string;
    readonly claimRef?: { readonly namespace: string; readonly name: string };
  };
  readonly status?: { readonly phase?: string };
}

export function offerOf(name: string, volume: VolumeSpec): Offer {
  const { sizeGiB, storageClass, reclaimPolicy, accessModes, nfs } = volume;
  const source = nfs
    ? { nfs: { server: nfs.server, path: nfs.path, readOnly: nfs.readOnly }, mountOptions: nfs.mountOptions }
    : // Not hostPath: containerd makes a missing one, and the pod would then write to the node's own disk.
      { local: { path: dataFolder(name) } };
  const onMinions = { matchExpressions: [{ key: roleLabel("worker"), operator: "Exists" }] };
  const spec = {
    capacity: { storage: `${sizeGiB}Gi` },
    storageClassName: storageClass,
    persistentVolumeReclaimPolicy: reclaimPolicy,
    accessModes,
    nodeAffinity: { required: { nodeSelectorTerms: [onMinions] } },
    ...source,
  };
  const annotations = {
    [DIGEST]: sha256(JSON.stringify(spec)),
    // Kubernetes then leaves the reclaiming to the engine.
    "pv.kubernetes.io/provisioned-by": `${OWN_PREFIX}volume`,
  };
  const object = { apiVersion: "v1", kind: "PersistentVolume" };
  return { ...object, metadata: { name, labels: { [RECORD_LABEL]: "true" }, annotations }, spec };
}

export function isCurrent(found: Offer, wanted: Offer): boolean {
  return found.metadata.annotations?.[DIGEST] === wanted.metadata.annotations?.[DIGEST];
}

/** Kubernetes does not let it change. */
export function sourceOf({ spec: { nfs } }: Offer): string {
  return nfs ? `${nfs.server}:${nfs.path}${nfs.readOnly ? " (read-only)" : ""}` : "a replicated volume";
}

/** The claim that holds it now. */
export function claimOf({ spec: { claimRef }, status }: Offer): string | undefined {
  return claimRef && status?.phase === "Bound" ? `${claimRef.namespace}/${claimRef.name}` : undefined;
}

/** By the object and not the code, so that a policy which was changed by hand to save the data holds. */
export function losesData({ spec }: Offer): boolean {
  return spec.local !== undefined && spec.persistentVolumeReclaimPolicy === "Delete";
}

/** Those that have left the code. */
export function withdrawnOffers({ volumes = {} }: Spec, offers: readonly Offer[] = []): Offer[] {
  return offers.filter(({ metadata }) => !Object.hasOwn(volumes, metadata.name));
}

export async function deleteOffer(kubectl: Kubectl, name: string): Promise<void> {
  await kubectl.run(["delete", "persistentvolume", name, "--ignore-not-found", "--timeout=60s"]);
}

declare module "../cluster/facts" {
  interface ClusterFacts {
    readonly offers: readonly Offer[];
  }
}

export const offersProbe: Probe<Pick<ClusterFacts, "offers">> = {
  parse: (report) => ({ offers: objectsIn<Offer>(report, "PersistentVolume") }),
};

/** @param offer none if it is withdrawn */
export function predictOffer(next: Prediction, name: string, offer?: Offer): void {
  next.setCluster(({ offers }) => ({
    offers: [...offers.filter(({ metadata }) => metadata.name !== name), ...(offer ? [offer] : [])],
  }));
}
