import { counted } from "../../support/words";
import { DEFAULT_MODE, isInPlace } from "../config/managed-file";
import { nodeFiles } from "../config/node-files";
import { pendingName, staleReaders } from "../files/readers";
import { UNITS } from "../layout";
import { nodeStep } from "../step";

function clause(verb: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${verb} ${items.join(", ")}`];
}

export const configure = nodeStep({
  name: "configure",
  title: "Configure and start the services",
  plan(node, situation) {
    const { facts } = node;
    const files = nodeFiles(node, situation);
    const managed = files.map((file) => file.path);
    const changed = files.filter((file) => !isInPlace(file, facts));
    const obsolete = Object.keys(facts.files).filter((path) => !managed.includes(path));

    const units = Object.values(UNITS).filter((unit) => files.some((file) => file.reader === unit));
    const lacksRoutes = facts.podRouteCount !== situation.nodes.length - 1;
    const stale = units.filter(
      (unit) =>
        changed.some((file) => file.reader === unit) ||
        facts.pendingUnits.includes(unit) ||
        (unit === UNITS.podNetwork && lacksRoutes),
    );
    // The kubelet's first start is kubeadm's to make.
    const isDown = (unit: string): boolean =>
      !facts.activeUnits.includes(unit) && !(unit === UNITS.kubelet && node.isNew);
    const stopped = units.filter(
      (unit) => !stale.includes(unit) && (isDown(unit) || !facts.enabledUnits.includes(unit)),
    );

    const written =
      node.isNew && changed.length > 0 ? [counted(changed.length, "file")] : changed.map((file) => file.path);
    const reason = [
      ...clause("write", written),
      ...clause("delete", obsolete),
      ...clause(node.isNew ? "start" : "reload or restart", stale),
      ...clause("enable and start", stopped),
    ].join("; ");
    const readers = staleReaders(node, situation.files).map(pendingName);
    return reason
      ? { reason, inTurn: node.isMaster && !node.isNew, managed, changed, obsolete, units, stale, readers }
      : undefined;
  },
  async run({ managed, changed, obsolete, units, stale, readers }, { shell }) {
    await shell.run("steps/configure", {
      MANAGED: managed,
      PATHS: changed.map((file) => file.path),
      MODES: changed.map((file) => file.mode ?? DEFAULT_MODE),
      CONTENTS: changed.map((file) => Buffer.from(file.content).toString("base64")),
      OBSOLETE: obsolete,
      UNITS: units,
      STALE_UNITS: stale,
      STALE_READERS: readers,
    });
  },
});
