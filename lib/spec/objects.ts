// What the engine and `kubeup diff` both know of Kubernetes' objects.

export interface ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** The kinds whose deletion takes data along, with what that is. In the order in which they can be deleted. */
export const DATA_KINDS: Readonly<Record<string, string>> = {
  "/PersistentVolumeClaim": "its volume's data",
  "/PersistentVolume": "its data",
  "apiextensions.k8s.io/CustomResourceDefinition": "every object of that kind",
  "/Namespace": "all that is in it",
};

/** An object keeps it from one API version to the next. */
export function groupAndKind({ apiVersion, kind }: Omit<ObjectName, "metadata">): string {
  return `${apiVersion.replace(/\/?[^/]*$/, "")}/${kind}`;
}

export function holdsData(object: ObjectName): boolean {
  return Object.hasOwn(DATA_KINDS, groupAndKind(object));
}

export function isSecret(object: Omit<ObjectName, "metadata">): boolean {
  return groupAndKind(object) === "/Secret";
}

export function nameOf({ apiVersion, kind, metadata: { name, namespace } }: ObjectName): ObjectName {
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** Such as `PersistentVolumeClaim shop/orders`. */
export function describeObject({ kind, metadata: { name, namespace } }: ObjectName): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

/** Looks objects up by name. Only the API server knows which kinds have a namespace, so one side must come from it. */
export function finder<Found extends ObjectName>(objects: readonly Found[]): (other: ObjectName) => Found | undefined {
  const keyOf = (object: ObjectName): string => `${groupAndKind(object)}/${object.metadata.name}`;
  const byKey = new Map<string, Found[]>();
  for (const object of objects) if (!byKey.get(keyOf(object))?.push(object)) byKey.set(keyOf(object), [object]);
  return (other) => {
    const wanted = other.metadata.namespace;
    return byKey
      .get(keyOf(other))
      ?.find(({ metadata: { namespace } }) => !namespace || !wanted || namespace === wanted);
  };
}

export function namespaceNamed(name: string): ObjectName {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name } };
}

export function without<Item extends ObjectName>(objects: readonly Item[], others: readonly ObjectName[]): Item[] {
  const find = finder(others);
  return objects.filter((object) => !find(object));
}
