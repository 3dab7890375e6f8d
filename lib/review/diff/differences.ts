import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../support/json";

export interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

/** The smallest parts in which two JSON values differ. Lists are compared by item only if they are as long. */
export function differences(before: unknown, after: unknown, path: readonly string[] = []): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const areRecords = isRecord(before) && isRecord(after);
  const areLikeLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (!areRecords && !areLikeLists) return [{ path, before, after }];
  const [old, wanted] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...wanted.keys()])].flatMap((key) =>
    differences(old.get(key), wanted.get(key), [...path, key]),
  );
}
