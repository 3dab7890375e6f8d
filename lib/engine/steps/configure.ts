import { isVital } from "../../spec/nodes";
import { counted } from "../../support/words";
import { planTrial } from "../components/trial";
import { KUBELET_DROP_INS } from "../config/kubelet";
import { isInPlace, type ManagedFile } from "../config/managed-file";
import { nodeFiles } from "../config/node-files";
import { changeValues, type FileChange } from "../files/change";
import { pendingName, staleReaders } from "../files/readers";
import { type Unit, UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { nodeStep, type Work } from "../step";
import type { Shell } from "../transport/shell";

function clause(verb: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${verb} ${items.join(", ")}`];
}

function canReload(unit: Unit, files: readonly ManagedFile[]): boolean {
  return files.some(({ path, content }) => path.endsWith(`/${unit}`) && content.includes("\nExecReload="));
}

export interface Configuration extends Work, FileChange {
  readonly units: readonly Unit[];
  readonly stale: readonly Unit[];
  readonly readers: readonly string[];
}

export function planConfiguration(node: PlannedNode, situation: Situation): Configuration | undefined {
  const { facts } = node;
  const files = nodeFiles(node, situation);
  const managed = files.map((file) => file.path);
  const trial = planTrial(node, situation);
  const tried = [...(trial?.changed.map((file) => file.path) ?? []), ...(trial?.obsolete ?? [])];
  const changed = files.filter((file) => !isInPlace(file, facts) && !tried.includes(file.path));
  const held = new Set([...Object.keys(facts.files), ...(facts.userFiles ?? [])]);
  const obsolete = [...held].filter((path) => !managed.includes(path) && !tried.includes(path));

  const wanted = files.flatMap((file) => file.reader ?? []);
  const units = [...new Set([...Object.values(UNITS), ...wanted])].filter((unit) => wanted.includes(unit));
  const lacksRoutes = facts.podRouteCount !== situation.peers.length - 1;
  const stale = units.filter(
    (unit) =>
      changed.some((file) => file.reader === unit) ||
      facts.pendingUnits.includes(unit) ||
      (unit === UNITS.kubelet && obsolete.some((path) => path.startsWith(KUBELET_DROP_INS))) ||
      (unit === UNITS.podNetwork && lacksRoutes),
  );
  // The kubelet's first start is kubeadm's to make.
  const isDown = (unit: string): boolean =>
    !facts.activeUnits.includes(unit) && !(unit === UNITS.kubelet && node.isNew);
  const stopped = units.filter((unit) => !stale.includes(unit) && (isDown(unit) || !facts.enabledUnits.includes(unit)));

  const written =
    node.isNew && changed.length > 0 ? [counted(changed.length, "file")] : changed.map((file) => file.path);
  const reason = [
    ...clause("write", written),
    ...clause("delete", obsolete),
    ...clause(node.isNew ? "start" : "reload or restart", stale),
    ...clause("enable and start", stopped),
  ].join("; ");
  const readers = staleReaders(node, situation.files).map(pendingName);
  const restarts = node.isNew ? [] : stale.filter((unit) => !canReload(unit, files));
  return reason
    ? { reason, inTurn: isVital(node) && !node.isNew, restarts, changed, obsolete, units, stale, readers }
    : undefined;
}

export async function writeConfiguration(
  shell: Shell,
  { units, stale, readers, ...change }: Configuration,
): Promise<void> {
  await shell.run("steps/configure", {
    ...changeValues(change),
    UNITS: units,
    STALE_UNITS: stale,
    STALE_READERS: readers,
  });
}

export const configure = nodeStep({
  name: "configure",
  title: "Configure and start the services",
  plan: planConfiguration,
  run: (work, { shell }) => writeConfiguration(shell, work),
});
