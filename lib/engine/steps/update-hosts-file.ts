import { sha256 } from "../../support/digest";
import { HOSTS_FILE_MARK } from "../layout";
import { shared, type Situation } from "../situation";
import { nodeStep } from "../step";
import type { Shell } from "../transport/shell";

const entriesOf = shared(({ spec, peers }) => {
  const listed = spec.network.manageEtcHosts ? peers : [];
  const lines = listed.map(({ address, name }) => `${address} ${name} ${HOSTS_FILE_MARK}`);
  return { lines, sha256: sha256(lines.map((line) => `${line}\n`).join("")) };
});

/** What the probe reports once the lines are in place. */
export function hostsEntriesDigest(situation: Situation): string | undefined {
  const { lines, sha256: digest } = entriesOf(situation);
  return lines.length === 0 ? undefined : digest;
}

export async function writeHostsEntries(shell: Shell, lines: readonly string[]): Promise<void> {
  await shell.run("steps/update-hosts-file", { MARK: HOSTS_FILE_MARK, LINES_TO_ADD: lines });
}

export const updateHostsFile = nodeStep({
  name: "update-hosts-file",
  title: "Update /etc/hosts",
  plan({ facts }, situation) {
    const { lines, sha256: wanted } = entriesOf(situation);
    if (lines.length === 0) return facts.hostsEntries ? { reason: "remove the nodes' names", lines } : undefined;
    return facts.hostsEntries === wanted ? undefined : { reason: "list the nodes' names", lines };
  },
  run: ({ lines }, { shell }) => writeHostsEntries(shell, lines),
});
