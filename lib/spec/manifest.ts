import { loadYaml } from "../support/load-yaml";

export interface ManifestObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly annotations?: Readonly<Record<string, string>>;
  };
}

export interface Parsed {
  readonly objects: ManifestObject[];
  readonly problems: string[];
}

/** Unwraps lists, and checks that each object can be told from all others. */
export function checkedObjects(documents: readonly unknown[]): Parsed {
  const objects = documents.flatMap((document) => {
    const { kind, items } = (document ?? {}) as { kind?: unknown; items?: unknown };
    return String(kind).endsWith("List") && Array.isArray(items) ? (items as unknown[]) : [document];
  }) as (Partial<ManifestObject> | null)[];
  const problems = objects.flatMap((object, index) => {
    const fields = { apiVersion: object?.apiVersion, kind: object?.kind, "metadata.name": object?.metadata?.name };
    const missing = Object.entries(fields).flatMap(([field, value]) =>
      typeof value === "string" && value ? [] : [field],
    );
    return missing.length === 0 ? [] : [`object ${index + 1} has no ${missing.join(", ")}.`];
  });
  return { objects: objects as ManifestObject[], problems };
}

/** Reads YAML or JSON as kubectl does, to which `0644` is octal and `yes` is true. */
export function parseManifest(text: string, { uniqueKeys = true } = {}): Parsed {
  const garbled = text.split("\n").findIndex((line) => line.includes("\ufffd"));
  if (garbled >= 0) return { objects: [], problems: [`line ${garbled + 1} is not UTF-8. Save the file as UTF-8.`] };
  const documents = loadYaml().parseAllDocuments(text, {
    version: "1.1",
    uniqueKeys,
    // But for dates and base 60, which kubectl leaves as text.
    customTags: (tags) =>
      tags.filter((tag) => typeof tag === "string" || !(tag.tag.endsWith(":timestamp") || tag.format === "TIME")),
  });
  const errors = documents
    .flatMap((document) => document.errors)
    .map((error) => error.message.replace(/:?\n[^]*/, "."));
  if (errors.length > 0) return { objects: [], problems: errors };
  try {
    return checkedObjects(documents.map((document) => document.toJS() as unknown).filter((value) => value !== null));
  } catch (error) {
    return { objects: [], problems: [(error as Error).message] };
  }
}

/** Editors on Windows write UTF-16 and byte order marks. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
