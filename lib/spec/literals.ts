// A release's literal text travels as an asset, so that neither the state nor a plan holds it. The asset has a hole
// wherever a token or a secret stood, and the spec lists what fills each.
import { isRecord, mapJson } from "../support/json";
import type { ReleaseSpec, SecretSpec } from "./schema";

/** What the asset holds: one of these. */
export interface Literals {
  readonly values?: Record<string, unknown>;
  readonly objects?: Record<string, unknown>[];
  readonly content?: string;
}

type HoleKind = "TOKEN" | "SECRET";

/** Letters and digits alone, so that YAML reads it as plain text. */
export function hole(mark: string, kind: HoleKind, index: number | string): string {
  return `${mark}_${kind}_${index}_`;
}

/** A string that is one hole takes its filling's type, as a Terraform template does. */
function filled(body: unknown, mark: string, kind: HoleKind, fill: (index: number) => unknown): unknown {
  const holes = new RegExp(hole(mark, kind, "(\\d+)"), "g");
  const asText = (text: string): string => text.replace(holes, (_, index: string) => String(fill(Number(index))));
  return mapJson(body, (value) => {
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [asText(key), item]));
    if (typeof value !== "string") return value;
    const [first] = value.matchAll(holes);
    return first?.[0] === value ? fill(Number(first[1])) : asText(value);
  });
}

/** The release as it was written, but for the holes of its secrets. */
export function withLiterals(release: ReleaseSpec, assetText: string): ReleaseSpec {
  const { literals, chart } = release;
  if (!literals) return release;
  const tokens = literals.tokens ?? [];
  const body = filled(JSON.parse(assetText), literals.mark, "TOKEN", (index) => tokens[index]) as Literals;
  return chart
    ? { ...release, chart: { ...chart, ...body } }
    : { ...release, manifest: { ...body, ...release.manifest } };
}

/** Fills the holes of a release's secrets in a part of it. YAML must be parsed by now, so that a secret stays text. */
export function withSecretsAs<Part>(part: Part, { literals }: ReleaseSpec, read: (secret: SecretSpec) => string): Part {
  if (!literals?.secrets) return part;
  const texts: string[] = [];
  const textOf = (index: number): string => (texts[index] ??= read(literals.secrets?.[index] as SecretSpec));
  return filled(part, literals.mark, "SECRET", textOf) as Part;
}

/** The secret that is the whole of this value, if one is. */
export function secretAt(value: unknown, { literals }: ReleaseSpec): SecretSpec | undefined {
  return literals?.secrets?.find((_, index) => value === hole(literals.mark, "SECRET", index));
}
