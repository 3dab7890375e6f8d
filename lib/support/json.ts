export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Rebuilds a JSON value from its leaves up. A member for which `change` returns undefined is left out. */
export function mapJson(value: unknown, change: (value: unknown, key: string) => unknown, key = ""): unknown {
  if (Array.isArray(value))
    return change(
      value.map((item) => mapJson(item, change, key)),
      key,
    );
  if (!isRecord(value)) return change(value, key);
  const members = Object.entries(value).map(([name, item]) => [name, mapJson(item, change, name)] as const);
  return change(Object.fromEntries(members.filter(([, item]) => item !== undefined)), key);
}

export function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key], value);
}

/** Does nothing if the path's parent is not there. */
export function setAt(value: unknown, path: readonly PropertyKey[], member: unknown): void {
  const parent = valueAt(value, path.slice(0, -1));
  if (typeof parent === "object" && parent !== null) Reflect.set(parent, path.at(-1) ?? "", member);
}
