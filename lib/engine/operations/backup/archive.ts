import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import valid from "semver/functions/valid";
import { z } from "zod";
import { sha256OfFile } from "../../../support/digest";
import { KubeupError, lastLines } from "../../../support/errors";
import { gzipTo } from "../../../support/gzip";
import { attempt, outcomeOf, start } from "../../../support/process";

const FORMAT = 1;
const MANIFEST = "backup.json";

/** What an archive holds beside its manifest. */
export const PARTS = { snapshot: "etcd.db", keys: "pki.tar" } as const;

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  cluster: z.string(),
  kubernetesVersion: z.string().refine((version) => valid(version) === version),
  /** What the cluster was founded with. */
  settings: z.record(z.string(), z.string().optional()),
  taken: z.iso.datetime(),
  sha256: z.record(z.enum(PARTS), z.string()),
});

export type Manifest = z.output<typeof manifestSchema>;

export function unusable(file: string, reason: string): KubeupError {
  return new KubeupError("input", `${file} ${reason}. Nothing was changed. Copy it again, or use another backup.`);
}

export function refuseToOverwrite(file: string): KubeupError {
  return new KubeupError("refused", `${file} exists. Give another name, or add --force to replace it.`);
}

/** Packs the parts that are in the private `folder`, and returns the archive, which is in there too. */
export async function packArchive(folder: string, about: Omit<Manifest, "format" | "sha256">): Promise<string> {
  const parts = Object.values(PARTS);
  const digests = await Promise.all(parts.map(async (part) => [part, await sha256OfFile(join(folder, part))] as const));
  const manifest = { format: FORMAT, ...about, sha256: Object.fromEntries(digests) };
  writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600 });

  // macOS's tar would add a file for each one's attributes.
  const tar = start("tar", ["-cf", "-", "-C", folder, MANIFEST, ...parts], { env: { COPYFILE_DISABLE: "1" } });
  const draft = join(folder, "draft");
  const [{ code, stderr }] = await Promise.all([outcomeOf(tar, undefined, ["stderr"]), gzipTo(tar.stdout, draft)]);
  if (code !== 0) throw new KubeupError("failed", `Cannot pack the backup: ${lastLines(stderr)}`);
  return draft;
}

/**
 * The file appears whole or not at all.
 * @param draft on the file's own file system
 */
export function publish(draft: string, file: string, overwrite: boolean): void {
  const descriptor = openSync(draft, "r+");
  fsyncSync(descriptor);
  closeSync(descriptor);
  if (!overwrite && existsSync(file)) throw refuseToOverwrite(file);
  renameSync(draft, file);
}

function parseManifest(file: string, text: string): Manifest {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw unusable(file, `has a damaged ${MANIFEST}`);
  }
  const format = z.object({ format: z.number() }).safeParse(document).data?.format ?? FORMAT;
  if (format > FORMAT)
    throw new KubeupError("input", `${file} has format ${format}, from a newer cdktf-kubeup. Update the package.`);
  const manifest = manifestSchema.safeParse(document).data;
  if (!manifest) throw unusable(file, `has a damaged ${MANIFEST}`);
  return manifest;
}

/**
 * Unpacks the parts into `folder`, and checks them.
 * @param name what the user calls the file
 */
export async function readArchive(file: string, folder: string, name: string): Promise<Manifest> {
  const parts = Object.values(PARTS);
  const { code } = await attempt("tar", ["-xf", resolve(file), "-C", folder, MANIFEST, ...parts]);
  const has = (part: string): boolean => lstatSync(join(folder, part), { throwIfNoEntry: false })?.isFile() ?? false;
  if (!has(MANIFEST)) throw unusable(name, "is cut short, or is neither a backup nor a snapshot of etcd");
  const manifest = parseManifest(name, readFileSync(join(folder, MANIFEST), "utf8"));
  if (code !== 0) throw unusable(name, `is cut short or damaged, or there is no room to unpack it in ${tmpdir()}`);
  for (const part of parts) {
    if (!has(part) || (await sha256OfFile(join(folder, part))) !== manifest.sha256[part])
      throw unusable(name, `is damaged: its ${part} does not match its checksum`);
  }
  return manifest;
}
