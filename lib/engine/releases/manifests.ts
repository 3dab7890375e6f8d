import { readFileSync } from "node:fs";
import { checkedObjects, decodeText, type ManifestObject, parseManifest } from "../../spec/manifest";
import type { ReleaseSpec } from "../../spec/schema";
import { bulleted, KubeupError } from "../../support/errors";
import { type AssetHolder, assetPath } from "../assets";
import type { Kubectl } from "../cluster/kubectl";
import type { Session } from "../session";
import { liveObjects, matcher } from "./live-objects";
import type { ObjectName } from "./records";
import { emptySecrets } from "./secrets";

const DELETE_SECONDS = 300;

const isDefinition = ({ kind }: ObjectName): boolean => kind === "CustomResourceDefinition";

/** Each with a namespace, which kubectl drops where a kind has none. Empty for a chart. */
export function manifestObjects(session: AssetHolder, name: string, release: ReleaseSpec): ManifestObject[] {
  const { manifest, namespace } = release;
  const text = manifest?.asset ? decodeText(readFileSync(assetPath(session, manifest.asset))) : manifest?.content;
  const { objects, problems } = text === undefined ? checkedObjects(manifest?.objects ?? []) : parseManifest(text);
  if (problems.length > 0) throw new KubeupError("input", bulleted(`The manifest ${name} is not valid:`, problems));
  return [...emptySecrets(release), ...objects].map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: object.metadata.namespace ?? namespace },
  }));
}

/** kubectl cannot follow one that only its user updates. */
function rollsOut(object: ManifestObject): boolean {
  const { spec } = object as { spec?: { updateStrategy?: { type?: string } } };
  return (
    /^apps\/.*\/(Deployment|DaemonSet|StatefulSet)$/.test(`${object.apiVersion}/${object.kind}`) &&
    spec?.updateStrategy?.type !== "OnDelete"
  );
}

export async function applyObjects(
  kubectl: Kubectl,
  name: string,
  release: ReleaseSpec,
  objects: readonly ManifestObject[],
): Promise<void> {
  const timeout = `--timeout=${release.timeoutSeconds}s`;
  const manager = `kubeup-release-${name}`;
  const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: release.namespace } };
  const isFoundation = (object: ObjectName): boolean => isDefinition(object) || object.kind === "Namespace";

  await kubectl.apply([home]);
  await kubectl.apply(objects.filter(isFoundation), manager);
  await kubectl.send(["wait", "--for=condition=Established", timeout], objects.filter(isDefinition));
  await kubectl.apply(
    objects.filter((object) => !isFoundation(object)),
    manager,
  );
  if (release.wait)
    for (const object of objects.filter(rollsOut)) await kubectl.send(["rollout", "status", timeout], [object]);
}

/** Spares all that any of the spec's manifests has, so that an object can move from one to another. */
export async function deleteObjects(
  session: Session,
  kubectl: Kubectl,
  candidates: readonly ObjectName[],
): Promise<void> {
  if (candidates.length === 0) return;
  const releases = Object.entries(session.spec.releases ?? {});
  const homes = releases.map(([, { namespace }]) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: namespace },
  }));
  const isWanted = matcher([
    ...homes,
    ...releases.flatMap(([name, release]) => manifestObjects(session, name, release)),
  ]);
  const unwanted = (await liveObjects(kubectl, candidates)).filter((object) => !isWanted(object)).reverse();
  await kubectl.send(["delete", "--ignore-not-found", `--timeout=${DELETE_SECONDS}s`], unwanted);
}
