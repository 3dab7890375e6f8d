import type { Unit } from "../layout";

/** A file that the engine keeps as it is given here, and deletes once it is no longer given. */
export interface ManagedFile {
  readonly path: string;
  readonly content: string;
  /** @default "644" */
  readonly mode?: string;
  /** The unit to reload, or else restart, when the file changes. */
  readonly reader?: Unit;
}

type Section = Readonly<Record<string, string | number>>;

export function unitFile(unit: Unit, sections: { readonly Unit: Section; readonly Service: Section }): ManagedFile {
  const content = Object.entries({ ...sections, Install: { WantedBy: "multi-user.target" } })
    .map(
      ([name, section]) =>
        `[${name}]\n${Object.entries(section)
          .map(([key, value]) => `${key}=${value}\n`)
          .join("")}`,
    )
    .join("\n");
  return { path: `/etc/systemd/system/${unit}`, content, reader: unit };
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
