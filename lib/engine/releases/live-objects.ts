import type { Kubectl } from "../cluster/kubectl";
import type { ObjectName } from "./records";

/** An object keeps its identity from one API version to the next. */
function kindAndName({ apiVersion, kind, metadata }: ObjectName): string {
  return `${apiVersion.replace(/\/?[^/]*$/, "")}/${kind}/${metadata.name}`;
}

/** Looks objects up by name. Only the API server knows which kinds have a namespace, so one side must come from it. */
export function matcher(objects: readonly ObjectName[]): (other: ObjectName) => boolean {
  const namespaces = new Map<string, (string | undefined)[]>();
  for (const object of objects) {
    namespaces.set(kindAndName(object), [...(namespaces.get(kindAndName(object)) ?? []), object.metadata.namespace]);
  }
  return (other) => {
    const { namespace } = other.metadata;
    return namespaces.get(kindAndName(other))?.some((known) => !known || !namespace || known === namespace) ?? false;
  };
}

export function nameOf({ apiVersion, kind, metadata: { name, namespace } }: ObjectName): ObjectName {
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** Those of the objects that exist, as the API server names them. */
export async function liveObjects(kubectl: Kubectl, objects: readonly ObjectName[]): Promise<ObjectName[]> {
  if (objects.length === 0) return [];
  const answer = await kubectl.shell.run(
    "releases/live-objects",
    {},
    { input: objects.map((object) => JSON.stringify(object)).join("\n"), answers: true },
  );
  return [...answer.matchAll(/^(\S+) +(\S+) +(\S+) +(.+)$/gm)].map(
    ([, apiVersion = "", kind = "", namespace, name = ""]) => ({
      apiVersion,
      kind,
      metadata: { name, namespace: namespace === "<none>" ? undefined : namespace },
    }),
  );
}
