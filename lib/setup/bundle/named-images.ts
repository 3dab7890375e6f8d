import { parseImage } from "../../spec/images";
import type { ManifestObject } from "../../spec/manifest";

/** Their fields are data or schemas, whatever they are called. */
const HOLD_NO_PODS = ["ConfigMap", "Secret", "CustomResourceDefinition"];
const CONTAINER_LISTS = ["containers", "initContainers"];

/** What Calico's operator starts with the library's settings. Its chart names only the operator. */
const CALICO_IMAGES = ["node", "cni", "typha", "kube-controllers", "csi", "node-driver-registrar"];

function imagesBelow(value: unknown, isContainer: boolean): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => imagesBelow(item, isContainer));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) => {
    const name = key === "image" ? ((item as { reference?: unknown } | null)?.reference ?? item) : undefined;
    if (typeof name !== "string") return imagesBelow(item, CONTAINER_LISTS.includes(key));
    // Elsewhere, as in an operator's own kinds, only a name with a version is surely an image.
    return isContainer || (parseImage(name) && /:[^/]+$/.test(name)) ? [name] : [];
  });
}

/** The images that these objects name, as they write them. */
export function imagesIn(objects: readonly ManifestObject[]): string[] {
  return objects.filter(({ kind }) => !HOLD_NO_PODS.includes(kind)).flatMap((object) => imagesBelow(object, false));
}

export function operandImages({ name, version }: { name: string; version: string }): string[] {
  return name === "tigera-operator" ? CALICO_IMAGES.map((image) => `quay.io/calico/${image}:${version}`) : [];
}
