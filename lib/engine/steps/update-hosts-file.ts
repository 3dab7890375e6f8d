import { sha256 } from "../../support/digest";
import { isInPlace, type ManagedFile, scriptFile, unitFile } from "../config/managed-file";
import { HOSTS_FILE_MARK } from "../layout";
import { type PlannedNode, shared, type Situation } from "../situation";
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
  await shell.run("steps/update-hosts-file", { MARK: HOSTS_FILE_MARK, LINES_TO_ADD: lines, AT_BOOT: false });
}

/** A container engine writes /etc/hosts anew at each start, and so may cloud-init. */
export function hostsFileFiles(_node: PlannedNode, { spec }: Situation): ManagedFile[] {
  if (!spec.network.manageEtcHosts) return [];
  const script = "/usr/local/sbin/kubeup-restore-hosts";
  return [
    scriptFile(script, "steps/update-hosts-file", { MARK: HOSTS_FILE_MARK, AT_BOOT: true }),
    unitFile("kubeup-hosts.service", {
      Unit: {
        Description: "Lists the nodes in /etc/hosts",
        After: "cloud-init.service cloud-init-network.service",
        Before: "kubelet.service glusterd.service",
      },
      Service: { Type: "oneshot", RemainAfterExit: "yes", ExecStart: script },
    }),
  ];
}

export const updateHostsFile = nodeStep({
  name: "update-hosts-file",
  title: "Update /etc/hosts",
  plan(node, situation) {
    const { facts } = node;
    const { lines, sha256: wanted } = entriesOf(situation);
    if (lines.length === 0) return facts.hostsEntries ? { reason: "remove the nodes' names", lines } : undefined;
    const hasUnit = hostsFileFiles(node, situation).every((file) => isInPlace(file, facts));
    return facts.hostsEntries === wanted && hasUnit ? undefined : { reason: "list the nodes' names", lines };
  },
  run: ({ lines }, { shell }) => writeHostsEntries(shell, lines),
});
