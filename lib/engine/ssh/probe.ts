import { union } from "../../support/lists";
import { withPrelude } from "./script";
import type { Shell } from "./shell";

export function splitFirstWord(line: string): [string, string] {
  const [, word = "", rest = ""] = /^(\S*) *(.*)$/s.exec(line) ?? [];
  return [word, rest];
}

/** What the probes have printed: one "name value" a line. */
export class Report {
  private readonly found = new Map<string, string[]>();

  constructor(
    readonly node: string,
    output: string,
  ) {
    for (const [name, value] of output.split("\n").map(splitFirstWord))
      if (!this.found.get(name)?.push(value)) this.found.set(name, [value]);
  }

  all(name: string): string[] {
    return this.found.get(name) ?? [];
  }

  one(name: string): string {
    return this.all(name)[0] ?? "";
  }

  has(name: string): boolean {
    return this.found.has(name);
  }
}

/** One subject's share of what is learnt of a node or a cluster. It changes nothing. */
export interface Probe<Facts = object> {
  /** Absent if the others print all that it needs. */
  part?(): string;
  parse(report: Report): Facts;
}

export function factsIn<Facts>(report: Report, probes: readonly Probe[]): Facts {
  return Object.assign({}, ...probes.map((probe) => probe.parse(report))) as Facts;
}

/**
 * In one script, which ends with the first part that fails.
 * @param asked those that run. The others report what they would of nothing.
 */
export async function runProbes<Facts>(shell: Shell, probes: readonly Probe[], asked = probes): Promise<Facts> {
  const parts = asked.flatMap((probe) => (probe.part ? `(\n${probe.part()}\ntrue\n)` : []));
  const output = await shell.run(withPrelude(parts.join("\n")), { answers: true });
  return factsIn(new Report(shell.node.name, output), union(probes, asked));
}
