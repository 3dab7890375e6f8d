import { counted } from "../../support/words";
import type { Difference } from "./differences";
import { type Effect, isAtLeast } from "./effect";
import type { Change } from "./outputs";
import { code } from "./words";

const MOST_ROWS = 50;
const WIDEST_VALUE = 100;

function bullet({ severity, text }: Effect): string {
  return isAtLeast(severity, "destructive") ? `- **${severity}:** ${text}` : `- ${text}`;
}

/** Of a long value it shows the part where the two begin to differ. */
function cells({ before, after }: Difference): string[] {
  const texts = [before, after].map((value) => JSON.stringify(value) ?? "");
  const [old = "", wanted = ""] = texts;
  const common = old.split("").findIndex((sign, index) => sign !== wanted[index]);
  const start = texts.some((text) => text.length > WIDEST_VALUE) ? Math.max(0, common - 20) : 0;
  return texts.map((text) => {
    const shown = `${start > 0 ? "…" : ""}${text.slice(start, start + WIDEST_VALUE)}`;
    return text && code(text.length > start + WIDEST_VALUE ? `${shown}…` : shown);
  });
}

function settingsTable(settings: readonly Difference[]): string[] {
  if (settings.length === 0) return [];
  const row = (columns: readonly string[]): string =>
    `| ${columns.map((column) => column.replaceAll("|", "\\|")).join(" | ")} |`;
  const rows = settings.slice(0, MOST_ROWS).map((each) => row([code(each.path.join(".")), ...cells(each)]));
  const more = settings.length > MOST_ROWS ? [row([`${settings.length - MOST_ROWS} more`, "", ""])] : [];
  return [
    `<details><summary>${counted(settings.length, "changed setting")}</summary>`,
    ["| Setting | Before | After |", "|---|---|---|", ...rows, ...more].join("\n"),
    "</details>",
  ];
}

/** Fit for a pull request. */
export function changesAsMarkdown(changes: readonly Change[]): string {
  const blocks = changes.flatMap(({ stack, cluster, effects, settings }) => [
    cluster === undefined
      ? `### Other resources in stack ${code(stack)}`
      : `### Cluster ${code(cluster)} in stack ${code(stack)}`,
    effects.map(bullet).join("\n"),
    ...settingsTable(settings),
  ]);
  return blocks.join("\n\n") || "No cluster or resource changes.";
}
