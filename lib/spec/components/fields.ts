// A component's configuration file, as nested fields.

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Each value that is no map itself, by its dotted path. */
export function leavesOf(fields: Fields, isLeaf: (value: unknown) => boolean = () => false): [string, unknown][] {
  return Object.entries(fields).flatMap(([key, value]): [string, unknown][] =>
    isFields(value) && !isLeaf(value)
      ? leavesOf(value, isLeaf).map(([path, leaf]) => [`${key}.${path}`, leaf])
      : [[key, value]],
  );
}

/** Later ones win. Maps are merged key by key, and lists are replaced. */
export function mergeFields(...layers: readonly (Fields | undefined)[]): Fields {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, isFields(earlier) && isFields(value) ? mergeFields(earlier, value) : value);
  }
  return Object.fromEntries(merged);
}
