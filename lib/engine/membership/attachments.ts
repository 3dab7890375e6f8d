import { KubeupError } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import { EVERYWHERE } from "../cluster/resources";

const DETACH_SECONDS = 180;

interface Attachment extends KubeObject {
  readonly spec: { readonly nodeName: string; readonly source: { readonly persistentVolumeName?: string } };
}

interface Claim extends KubeObject {
  readonly spec: { readonly volumeName?: string };
}

interface Pod extends KubeObject {
  readonly spec: {
    readonly volumes?: readonly {
      readonly name: string;
      readonly persistentVolumeClaim?: { readonly claimName: string };
    }[];
  };
}

/** The volumes of the pods that a drain leaves, such as a DaemonSet's. */
async function volumesInUse(kubectl: Kubectl, node: string): Promise<(string | undefined)[]> {
  const pods = await kubectl.list<Pod>("pods", { ...EVERYWHERE, fields: `spec.nodeName=${node}` });
  const used = pods.flatMap(({ metadata, spec }) =>
    (spec.volumes ?? []).map(
      ({ name, persistentVolumeClaim }) =>
        `${metadata.namespace}/${persistentVolumeClaim?.claimName ?? `${metadata.name}-${name}`}`,
    ),
  );
  const claims = await kubectl.list<Claim>("persistentvolumeclaims", EVERYWHERE);
  return claims
    .filter(({ metadata }) => used.includes(`${metadata.namespace}/${metadata.name}`))
    .map(({ spec }) => spec.volumeName);
}

/**
 * Waits until a drained node has let go of its disks. Kubernetes takes one from a machine that has ended only after six
 * minutes, and its pod waits that long. Returns why it gave up, if it did.
 */
export async function awaitDetachment(
  kubectl: Kubectl,
  node: string,
  seconds = DETACH_SECONDS,
): Promise<string | undefined> {
  let staying: (string | undefined)[] | undefined;
  try {
    await waitUntilSettled(seconds, async () => {
      const attached = (await kubectl.list<Attachment>("volumeattachments"))
        .filter(({ spec }) => spec.nodeName === node)
        .map(({ metadata, spec }) => spec.source.persistentVolumeName ?? metadata.name);
      if (attached.length > 0) staying ??= await volumesInUse(kubectl, node);
      return attached.filter((volume) => !staying?.includes(volume)).map((volume) => `${volume} is still attached`);
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeupError)) throw error;
    return error.message;
  }
}
