// The files that a stack generates, each as its text.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type DeclaredCluster, driverSettings } from "../review/declared";
import { bytesAsText } from "../review/readable";
import { renderGcfg } from "../spec/gcfg";
import { mapJson } from "../support/json";

export interface Section {
  readonly title: string;
  readonly text: string;
}

/** A file's content in a readable spec. */
interface Content {
  readonly text?: string;
  readonly asset?: { readonly content: string };
  readonly gcfg?: unknown;
}

const USER_DATA = ["user_data", "user-data"];
const ENCODED_PART = /^Content-Transfer-Encoding: base64\n\n([\w+/=]+)$/gm;

function textOf({ text, asset, gcfg = {} }: Content): string {
  const sections = Object.entries(gcfg as Record<string, object>).map(([name, settings]) => {
    const values = Object.entries(settings).map(([key, value]) => [key, [value ?? []].flat().map(String)] as const);
    return [name, Object.fromEntries(values)] as const;
  });
  return text ?? asset?.content ?? renderGcfg(Object.fromEntries(sections));
}

/** Moves the contents of the nodes' files out of a readable spec. */
export function takeNodeFiles(spec: Record<string, unknown>): Section[] {
  return Object.entries((spec.files ?? {}) as Record<string, { content?: Content }>).map(([path, file]) => {
    const text = textOf(file.content ?? {});
    delete file.content;
    return { title: `${path} of ${String(spec.name)}`, text };
  });
}

/** Moves the machines' user data out of readable resources. */
export function takeUserData(resources: Record<string, unknown>): Section[] {
  const sections: Section[] = [];
  for (const address of Object.keys(resources).filter((name) => name.includes(".kubeup_"))) {
    resources[address] = mapJson(resources[address], (value, key) => {
      if (!USER_DATA.includes(key) || typeof value !== "string") return value;
      const text = value.replace(ENCODED_PART, (_, part: string) => `\n${bytesAsText(Buffer.from(part, "base64"))}`);
      return void sections.push({ title: `cloud-init of ${address}`, text });
    });
  }
  return sections;
}

/** A stack's clusters share one. */
export function vagrantfileOf(clusters: readonly DeclaredCluster[]): Section[] {
  return clusters
    .flatMap((cluster) => {
      const path = driverSettings(cluster)?.vagrantfile;
      return typeof path === "string" ? [join(cluster.directory, path)] : [];
    })
    .slice(0, 1)
    .map((path) => ({ title: "Vagrantfile", text: readFileSync(path, "utf8") }));
}
