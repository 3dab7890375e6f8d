import { accessSync, constants, mkdtempSync, statSync } from "node:fs";
import { join } from "node:path";
import minor from "semver/functions/minor";
import { z } from "zod";
import { foundingSettings } from "../../../spec/edits";
import { LOST_MACHINES_ADVICE } from "../../../spec/lost";
import type { Node } from "../../../spec/nodes";
import type { Spec } from "../../../spec/schema";
import { bulleted, KubeupError } from "../../../support/errors";
import { run } from "../../../support/process";
import { shown } from "../../../support/words";
import { rows } from "../../ssh/answers";
import { script } from "../../ssh/script";
import type { Session } from "../../ssh/session";
import { type Manifest, PARTS, readArchive, unusable } from "./archive";
import { decrypt, isEncrypted } from "./encryption";
import { inspectSnapshot, isSnapshot } from "./snapshot-file";

/** What a restore puts back. It has been checked against the cluster. */
export interface Source {
  readonly description: string;
  /** On this computer. */
  readonly snapshot: string;
  /** An archive's come from this computer. A bare snapshot's never leave the masters. */
  readonly keys: { readonly file: string } | { readonly master: Node; readonly folder: string };
}

export interface Request {
  readonly file: string;
  /** What the user calls the file. */
  readonly name: string;
  /** A backup from which a bare snapshot is to take its keys. */
  readonly keysArchive?: string;
  /** Files with age identities, for whichever is encrypted. */
  readonly identities?: readonly string[];
}

function readable(file: string, name: string): string {
  try {
    accessSync(file, constants.R_OK);
    if (statSync(file).isFile()) return file;
  } catch (error) {
    throw new KubeupError("input", `Cannot read ${name} (${(error as NodeJS.ErrnoException).code}). Check its path.`);
  }
  throw new KubeupError("input", `${name} is not a file. Give one backup or snapshot.`);
}

/** The file itself, or its plain copy in `scratch`. */
async function plainFile(file: string, name: string, { identities = [] }: Request, scratch: string): Promise<string> {
  if (!(await isEncrypted(readable(file, name)))) return file;
  const plain = join(mkdtempSync(join(scratch, "plain-")), "file");
  await decrypt(file, plain, name, identities);
  return plain;
}

/** An API server reads what its own minor release wrote, and the one before. */
function versionMismatches(taken: string, { kubernetesVersion }: Spec): string[] {
  if ([0, 1].includes(minor(kubernetesVersion) - minor(taken))) return [];
  return [`it is of Kubernetes ${taken}, and the cluster's kubernetesVersion is ${kubernetesVersion}.`];
}

function mismatches({ cluster, kubernetesVersion, settings }: Manifest, spec: Spec): string[] {
  const wanted = foundingSettings(spec);
  // The data says nothing of the nodes' runtime, and its CAs take the place of any that the cluster made itself.
  const matters = (prop: string): boolean =>
    prop === "certificates.ca" ? wanted[prop] !== undefined : !/^(certificates|runtime)\./.test(prop);
  const text = (value: string | undefined): string => (value === undefined ? "the default" : shown(value));
  return [
    ...(cluster === spec.name ? [] : [`it is of the cluster "${cluster}", and this is "${spec.name}".`]),
    ...Object.keys(wanted)
      .filter((prop) => matters(prop) && settings[prop] !== wanted[prop])
      .map((prop) => `its ${prop} is ${text(settings[prop])}, and the cluster's is ${text(wanted[prop])}.`),
    ...versionMismatches(kubernetesVersion, spec),
  ];
}

function refuseAny(name: string, problems: readonly string[]): void {
  if (problems.length === 0) return;
  throw new KubeupError(
    "refused",
    `${bulleted(`${name} does not suit this cluster. Nothing was changed.`, problems)}\n` +
      "Use a backup of this cluster, or deploy a cluster with the backup's values and restore it there.",
  );
}

/** A cluster's keys, known by the front proxy's CA, which no two clusters share. */
interface KeySet {
  readonly keys: Source["keys"];
  readonly ca: string;
}

const listKeys = script(__dirname, "list-keys", {}, rows(z.tuple([z.string(), z.base64()])));

async function keysOnMasters(session: Session): Promise<KeySet[]> {
  const found = await session.inParallel(session.masters, async (master) => {
    const answer = await listKeys(session.shell(master, "restore")).catch((error) => {
      if (!(error instanceof KubeupError) || error.kind !== "unreachable") throw error;
      throw new KubeupError(error.kind, `${error.message}\nA restore needs every master. ${LOST_MACHINES_ADVICE}`);
    });
    return answer.map(([folder, ca]) => ({
      keys: { master, folder },
      ca: Buffer.from(ca, "base64").toString(),
    }));
  });
  return found.flat();
}

async function keysInArchive({ spec }: Session, archive: string, request: Request, scratch: string): Promise<KeySet[]> {
  const manifest = await readArchive(await plainFile(archive, archive, request, scratch), scratch, archive);
  // Keys do not age with a release.
  refuseAny(archive, mismatches({ ...manifest, kubernetesVersion: spec.kubernetesVersion }, spec));
  const file = join(scratch, PARTS.keys);
  return [{ keys: { file }, ca: await run("tar", ["-xOf", file, "front-proxy-ca.crt"]) }];
}

/** With other keys than its own, none of a snapshot's Secrets could be read. */
async function openSnapshot(session: Session, request: Request, scratch: string): Promise<Source> {
  const { file, name, keysArchive } = request;
  const candidates = keysArchive
    ? await keysInArchive(session, keysArchive, request, scratch)
    : await keysOnMasters(session);
  const { isWhole, holds, kubernetesVersion } = await inspectSnapshot(
    file,
    candidates.map(({ ca }) => ca),
  );
  if (!isWhole) throw unusable(name, "is cut short or damaged: it does not match its checksum");
  const keys = candidates.find(({ ca }) => holds.includes(ca))?.keys;
  if (!keys || !kubernetesVersion) {
    throw new KubeupError(
      "refused",
      `${name} is a snapshot of a cluster whose keys are not ${keysArchive ? `in ${keysArchive}` : "on any master"}. ` +
        "Nothing was changed. With --keys, give an archive that `kubeup backup` made of that cluster, however old.",
    );
  }
  refuseAny(name, versionMismatches(kubernetesVersion, session.spec));
  return { description: `the snapshot ${name}`, snapshot: file, keys };
}

/** @param scratch a private folder that outlasts the restore */
export async function openSource(session: Session, request: Request, scratch: string): Promise<Source> {
  const { name, keysArchive } = request;
  const file = await plainFile(request.file, name, request, scratch);
  if (await isSnapshot(file)) return openSnapshot(session, { ...request, file }, scratch);
  const manifest = await readArchive(file, scratch, name);
  if (keysArchive) throw new KubeupError("input", `${name} is a backup, and has its own keys. Leave --keys out.`);
  refuseAny(name, mismatches(manifest, session.spec));
  return {
    description: `the backup of ${manifest.taken}`,
    snapshot: join(scratch, PARTS.snapshot),
    keys: { file: join(scratch, PARTS.keys) },
  };
}
