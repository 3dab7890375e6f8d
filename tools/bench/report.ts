import { availableParallelism, cpus, totalmem } from "node:os";
import { table } from "../../lib/support/words";
import type { Row } from "./trial";

/** One value a round. */
export type Samples = Record<string, number[]>;

function median(values: readonly number[] = []): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function figure(name: string, value: number): string {
  if (name.endsWith("round trips")) return String(value);
  return name.endsWith("memory") ? `${value.toFixed(0)} MiB` : `${value.toPrecision(3)} s`;
}

function verdict(ratio: number, target: number | undefined): string {
  return target === undefined ? "none" : `at most ${target}: ${ratio <= target ? "met" : "MISSED"}`;
}

export function report(rows: readonly Row<string>[], samples: Samples): string {
  const times = Object.entries(samples).map(([name, values]) => [
    name,
    figure(name, median(values)),
    values.map((value) => figure(name, value)).join(", "),
  ]);
  const ratios = rows.map(({ what, against, target }) => {
    const parts = [against].flat();
    const base = parts.length === 0 ? 1 : parts.reduce((sum, part) => sum + median(samples[part]), 0);
    const ratio = median(samples[what]) / base;
    return [what, parts.join(" and "), ratio.toFixed(2), verdict(ratio, target)];
  });
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node.js ${process.version}`,
    table([["MEASUREMENT", "MEDIAN", "ROUNDS"], ...times]),
    table([["WHAT", "AGAINST", "RATIO", "TARGET"], ...ratios]),
  ].join("\n\n");
}
