// A synthesized release as its author wrote it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { withLiterals, withSecretsAs } from "../spec/literals";
import { checkedObjects, decodeText, type ManifestObject, parseManifest } from "../spec/manifest";
import { isSecret } from "../spec/objects";
import type { ReleaseSpec, SecretSpec } from "../spec/schema";
import { isRecord, mapJson } from "../support/json";
import { plainText } from "./templates";

const REFERENCE = "<secret from ";
export const HIDDEN = "<hidden>";

export function secretAsText(secret: SecretSpec): string {
  const origin = "file" in secret ? `the file ${secret.file}` : `the variable ${secret.environment}`;
  return `${REFERENCE}${origin}${secret.version ? `, version ${secret.version}` : ""}>`;
}

/** With its literals in place. Its secrets are still holes, so that its YAML can be parsed. */
function opened(declared: ReleaseSpec, directory: string): ReleaseSpec {
  const release = mapJson(declared, (value) => (typeof value === "string" ? plainText(value) : value)) as ReleaseSpec;
  const { literals } = release;
  return literals ? withLiterals(release, readFileSync(join(directory, literals.asset.path), "utf8")) : release;
}

function textOf({ manifest }: ReleaseSpec, directory: string): string | undefined {
  return manifest?.asset ? decodeText(readFileSync(join(directory, manifest.asset.path))) : manifest?.content;
}

/** A manifest's objects, with their Secrets' values. Undefined for a chart, and where tokens hide what they are. */
export function declaredObjects(declared: ReleaseSpec, directory: string): ManifestObject[] | undefined {
  const release = opened(declared, directory);
  const [text, given] = [textOf(release, directory), release.manifest?.objects ?? []];
  if (release.chart || !Array.isArray(given)) return undefined;
  const { objects, problems } = text === undefined ? checkedObjects(given) : parseManifest(text);
  return problems.length > 0 ? undefined : withSecretsAs(objects, release, secretAsText);
}

export function isSecretObject(value: unknown): boolean {
  return isRecord(value) && isSecret({ apiVersion: String(value.apiVersion), kind: String(value.kind) });
}

/** A reference stays, since it says only where the value is. */
export function masked(value: unknown): unknown {
  return mapJson(value, (leaf) => {
    if (isRecord(leaf) || leaf === undefined) return leaf;
    return typeof leaf === "string" && /^<secret from [^>]*>$/.test(leaf) ? leaf : HIDDEN;
  });
}

/** Hides the values of every Secret in it, such as one among a chart's extra objects. */
export function withSecretsMasked<Value>(value: Value): Value {
  return mapJson(value, (each) => {
    if (!isSecretObject(each)) return each;
    const { data, stringData, metadata, ...rest } = each as Record<string, Record<string, unknown> | undefined>;
    // kubectl's annotation repeats the values.
    const annotations = metadata?.annotations && masked(metadata.annotations);
    return { ...rest, metadata: { ...metadata, annotations }, data: masked(data), stringData: masked(stringData) };
  }) as Value;
}

/** Not yet masked. A text that holds a Secret stands as its objects, which can be. */
export function readableRelease(declared: ReleaseSpec, directory: string): Record<string, unknown> {
  const release = opened(declared, directory);
  const text = textOf(release, directory);
  const objects = text !== undefined && /\bSecret\b/.test(text) ? declaredObjects(declared, directory) : [];
  const manifest =
    objects === undefined ? { content: HIDDEN } : objects.some(isSecretObject) ? { objects } : release.manifest;
  return withSecretsAs({ ...release, manifest, literals: undefined }, release, secretAsText);
}
