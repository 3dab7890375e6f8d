import type { PoolRole, Role } from "../../spec/schema";
import { mainRole } from "../../spec/sizes";
import { counted } from "../../support/words";

const MOST_NAMES = 4;

export interface NamedMachine {
  readonly name: string;
  readonly roles: readonly PoolRole[];
}

/** A Markdown code span that holds any text on one line. */
export function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? " " : "";
  return `${fence}${padding}${text.replace(/\s*[\r\n]\s*/g, " ")}${padding}${fence}`;
}

/** Text in which Markdown finds nothing to format. */
export function escaped(text: string): string {
  return text.replace(/[\\`*_<>[\]$~&]/g, "\\$&").replace(/\s*[\r\n]\s*/g, " ");
}

export function joined(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

export function someNames(names: readonly string[]): string {
  const more = names.length - MOST_NAMES;
  return joined([...names.slice(0, MOST_NAMES).map(code), ...(more > 0 ? [`${more} more`] : [])]);
}

/** Such as "3 masters and 1 minion". */
export function countedByRole(machines: readonly NamedMachine[]): string {
  const kinds = machines.map(({ roles }) => mainRole(roles));
  const count = (kind: Role): number => kinds.filter((other) => other === kind).length;
  return joined([...new Set(kinds)].map((kind) => counted(count(kind), kind === "etcd" ? "etcd machine" : kind)));
}
