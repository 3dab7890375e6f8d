// A synthesized stack without its plumbing: what a reviewer needs to see of it.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { AssetSpec, SecretSpec } from "../spec/schema";
import { sha256 } from "../support/digest";
import { isRecord, mapJson } from "../support/json";
import type { StackDocument } from "../support/synth-output";
import { type DeclaredCluster, driverSettings } from "./declared";
import { readableRelease, secretAsText, withSecretsMasked } from "./releases";
import { isReported, plainText } from "./templates";

type Members = Record<string, unknown>;

/** The types of the resources that run our hooks. */
const HOOK_TYPES = ["terraform_data", "null_resource", "external"];

/** Locals that repeat the spec, or gather what resources report. */
const DERIVED_LOCAL =
  /^kubeup_[^_]+_(outline|members|ids|machines|shapes|made_from|api|api_host|(.+_)?report|.+_subnets)$/;

export function bytesAsText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : `<${bytes.length} bytes with SHA-256 ${sha256(bytes)}>`;
}

function contentOf(path: string): unknown {
  if (!statSync(path).isDirectory()) return bytesAsText(readFileSync(path));
  const names = readdirSync(path).sort();
  return Object.fromEntries(names.map((name) => [name, contentOf(join(path, name))]));
}

function withPlainText(value: unknown, key: string, directory: string): unknown {
  return typeof value === "string" ? plainText(value) : withAssetContent(value, key, directory);
}

function withAssetContent(value: unknown, key: string, directory: string): unknown {
  if (key !== "asset" || !isRecord(value) || Object.keys(value).join() !== "path,sha256") return value;
  const { path } = value as AssetSpec;
  const content = contentOf(join(directory, path));
  return isRecord(content) ? content : { name: basename(path), content };
}

/** The spec's other ways to carry text, as that text. */
function withTextJoined(value: unknown, key: string): unknown {
  if (!isRecord(value)) return value;
  const { secret, parts, base64 } = value;
  const keys = Object.keys(value).join();
  if (keys === "secret" && isRecord(secret)) return secretAsText(secret as SecretSpec);
  if (keys === "base64" && key === "parts") return bytesAsText(Buffer.from(String(base64), "base64"));
  return keys === "parts" && Array.isArray(parts) ? parts.join("") : value;
}

function withoutEmpty(value: unknown): unknown {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0 ? undefined : value;
}

/** The spec, with its files' contents in place and without what is known only after a deploy. */
export function readableSpec(cluster: DeclaredCluster): Members {
  const { spec, outline, directory } = cluster;
  const known = (value: unknown, key: string): unknown =>
    isReported(value) || (key === "generation" && value === 0) ? undefined : withoutEmpty(value);
  const settings = { ...driverSettings(cluster), roles: undefined, vagrantfile: undefined };
  const shown = {
    ...spec,
    provider: { ...spec.provider, settings: mapJson(settings, withoutEmpty) },
    format: undefined,
    uid: undefined,
    apiEndpoint: known(spec.apiEndpoint, ""),
    deletionProtection: outline.deletionProtection,
    machines: mapJson(spec.machines, known),
    pools: mapJson(spec.pools, withoutEmpty),
  };
  const rest = mapJson({ ...shown, releases: undefined }, (value, key) => withPlainText(value, key, directory));
  // A release holds the user's own objects, in which these keys mean something else.
  const releases = Object.entries(spec.releases ?? {}).map(([name, release]) => {
    const readable = withSecretsMasked(readableRelease(release, directory));
    return [name, mapJson(readable, (value, key) => withAssetContent(value, key, directory))] as const;
  });
  return { ...(mapJson(rest, withTextJoined) as Members), releases: spec.releases && Object.fromEntries(releases) };
}

function blocksByAddress(document: StackDocument): [string, unknown][] {
  return (["resource", "data"] as const).flatMap((mode) =>
    Object.entries(document[mode] ?? {}).flatMap(([type, blocks]) =>
      Object.entries(blocks).flatMap(([name, block]): [string, unknown][] => {
        const address = `${mode === "data" ? "data." : ""}${type}.${name}`;
        if (!name.startsWith("kubeup_")) return [[address, block]];
        return HOOK_TYPES.includes(type)
          ? []
          : [[address, { ...block, depends_on: undefined, lifecycle: undefined, provisioner: undefined }]];
      }),
    ),
  );
}

/** The providers' resources and the user's own, and the locals that they are made from, by Terraform address. */
export function readableResources(document: StackDocument): Members {
  const locals = Object.entries(document.locals ?? {})
    .filter(([name]) => !DERIVED_LOCAL.test(name))
    .map(([name, value]) => [`local.${name}`, value]);
  const modules = Object.entries(document.module ?? {}).map(([name, block]) => [`module.${name}`, block]);
  const all: unknown = Object.fromEntries([...blocksByAddress(document), ...modules, ...locals]);
  return mapJson(all, (value) => (typeof value === "string" ? plainText(value) : value)) as Members;
}
