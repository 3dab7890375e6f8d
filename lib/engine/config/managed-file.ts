import { sha256 } from "../../support/digest";
import type { Unit } from "../layout";
import type { NodeFacts } from "../probe/node";
import { renderScript, type Values } from "../transport/script";

export const DEFAULT_MODE = "644";
export const ROOT = "0:0";

/** A file that the engine keeps as it is given here, and deletes once it is no longer given. */
export interface ManagedFile {
  readonly path: string;
  readonly content: string | Buffer;
  /** @default "644" */
  readonly mode?: string;
  /** `user:group`. Only the user's files have one, and what they replace is kept. */
  readonly owner?: string;
  /** The unit to reload, or else restart, when the file changes. Naming it also keeps it enabled and running. */
  readonly reader?: Unit;
}

type Bytes = Omit<ManagedFile, "reader">;

/** What is given as bytes is the same on every node, and may be large. */
const digests = new WeakMap<Buffer, string>();

function digestOf(content: string | Buffer): string {
  if (typeof content === "string") return sha256(content);
  const digest = digests.get(content) ?? sha256(content);
  digests.set(content, digest);
  return digest;
}

/** What the probe reports of a file that is in place. */
export function fingerprint(file: Bytes): NodeFacts["files"][string] {
  return {
    sha256: digestOf(file.content),
    mode: file.mode ?? DEFAULT_MODE,
    ...(file.owner && { owners: [file.owner] }),
  };
}

export function isInPlace(file: Bytes, facts: NodeFacts): boolean {
  const [found, wanted] = [facts.files[file.path], fingerprint(file)];
  if (found?.sha256 !== wanted.sha256 || found.mode !== wanted.mode) return false;
  const parts = file.owner?.split(":") ?? [];
  return parts.every((part, index) => (found.owners ?? [ROOT]).some((owner) => owner.split(":")[index] === part));
}

type Section = Readonly<Record<string, string | number>>;

function unitText(unit: Unit, sections: Readonly<Record<string, Section>>): ManagedFile {
  const content = Object.entries(sections)
    .map(
      ([name, section]) =>
        `[${name}]\n${Object.entries(section)
          .map(([key, value]) => `${key}=${value}\n`)
          .join("")}`,
    )
    .join("\n");
  return { path: `/etc/systemd/system/${unit}`, content };
}

export function unitFile(unit: Unit, sections: { readonly Unit: Section; readonly Service: Section }): ManagedFile {
  return { ...unitText(unit, { ...sections, Install: { WantedBy: "multi-user.target" } }), reader: unit };
}

/** A job and the timer that runs it. A deploy starts only the timer. */
export function timerFiles(
  name: `kubeup-${string}`,
  { Unit, Service, Timer }: { readonly Unit: Section; readonly Service: Section; readonly Timer: Section },
): ManagedFile[] {
  const timer = `${name}.timer` as const;
  const about = { Description: `Runs ${name}.service` };
  return [
    unitText(`${name}.service`, { Unit, Service: { Type: "oneshot", ...Service } }),
    { ...unitText(timer, { Unit: about, Timer, Install: { WantedBy: "timers.target" } }), reader: timer },
  ];
}

/** One of the engine's scripts, with its values, as a command that the node can run by itself. */
export function scriptFile(path: string, script: string, values: Values): ManagedFile {
  return { path, content: `#!/bin/bash\n${renderScript(script, values)}`, mode: "700" };
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
