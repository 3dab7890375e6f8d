import type { ProgramName } from "../../spec/bundle";
import { isVital } from "../../spec/nodes";
import { awaitHealthy } from "../cluster/control-plane";
import { drain } from "../cluster/drain";
import { isReady } from "../cluster/objects";
import { awaitOtherMembers } from "../cluster/other-members";
import { fingerprint } from "../config/managed-file";
import { nodeFiles } from "../config/node-files";
import { type Unit, UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { install, type Program, programFor } from "../software/install";
import { isOwnProgram } from "../software/source";
import { nodeStep, type TaskContext, type Work } from "../step";
import { isStorageNode } from "../storage/pool";
import { awaitUpgradedKubelet } from "../upgrade/await-kubelet";
import { hasOldKubelet, needsNodeUpgrade, UPGRADING } from "../upgrade/progress";
import { type Configuration, planConfiguration, writeConfiguration } from "./configure";
import { restoreControlPlane } from "./restore-control-plane";

/** The kubelet comes last, since its version says that the others are in place. */
const NODE_PROGRAMS: readonly ProgramName[] = ["runc", "cni-plugins", "containerd", "kubelet"];

interface NodeUpgrade extends Work {
  readonly drains: boolean;
  readonly programs: readonly Program[];
  readonly restarts: readonly Unit[];
  readonly configuration?: Configuration;
}

function planUpgrade(node: PlannedNode, situation: Situation): NodeUpgrade | undefined {
  const { spec, cluster } = situation;
  if (node.isNew || !needsNodeUpgrade(node, spec, cluster)) return undefined;
  if (!hasOldKubelet(node, spec))
    return { reason: "put it back in service", drains: false, programs: [], restarts: [] };

  const { facts } = node;
  const programs = NODE_PROGRAMS.map((name) => programFor(name, node, situation)).filter(
    ({ name, version }) => isOwnProgram(name, spec) && facts.programs[name] !== version,
  );
  const restarts = [...(programs.some(({ name }) => name === "containerd") ? [UNITS.containerd] : []), UNITS.kubelet];
  const upgraded = { ...facts.programs, ...Object.fromEntries(programs.map(({ name, version }) => [name, version])) };
  // By then the step `configure` has written the files of the old release, and started their units.
  const files = Object.fromEntries(nodeFiles(node, situation).map((file) => [file.path, fingerprint(file)]));
  const then = {
    ...facts,
    files,
    programs: upgraded,
    pendingUnits: restarts,
    podRouteCount: situation.peers.length - 1,
  };
  const configuration = planConfiguration({ ...node, facts: then }, situation);
  const drains = spec.upgrade?.safety !== "offline" && cluster?.nodes.has(node.name) === true;
  const reason = `${drains ? "drain it, " : ""}restart it with ${programs.map(({ name, version }) => `${name} ${version}`).join(", ")}`;
  return { reason, drains, programs, restarts, configuration };
}

async function runUpgrade(work: NodeUpgrade, context: TaskContext): Promise<void> {
  const { shell, kubectl } = context;
  const [{ name }, { spec }] = [context.node, context.situation];
  if (work.drains) await awaitOtherMembers(context);
  const before = await kubectl.node(name);
  const mark = before?.metadata.annotations?.[UPGRADING] ?? (before?.spec.unschedulable ? "cordoned" : "schedulable");
  if (before) await kubectl.run(["annotate", "--overwrite", "node", name, `${UPGRADING}=${mark}`]);
  if (before && work.drains) await drain(kubectl, spec, name, mark === "cordoned");

  if (work.restarts.length > 0) await shell.run("upgrade/kubelet", { STALE_UNITS: work.restarts });
  for (const program of work.programs) await install(shell, program);
  if (work.configuration) await writeConfiguration(shell, work.configuration);

  const wasReady = before !== undefined && isReady(before);
  await awaitUpgradedKubelet(kubectl, shell.node, spec.kubernetesVersion, wasReady);
  if (isVital(shell.node)) await awaitHealthy(shell);
  const patch = { metadata: { annotations: { [UPGRADING]: null } }, spec: { unschedulable: mark === "cordoned" } };
  await kubectl.run(["patch", "node", name, "--type=merge", `--patch=${JSON.stringify(patch)}`]);
}

/** No kubelet may be newer than any API server. An external etcd's machines take their turns with the masters. */
export const upgradeMasters = nodeStep({
  name: "upgrade-masters",
  title: "Upgrade the masters' kubelets",
  after: [restoreControlPlane],
  needsApi: true,
  plan(node, situation) {
    const work = isVital(node) ? planUpgrade(node, situation) : undefined;
    return work && { ...work, inTurn: true };
  },
  run: runUpgrade,
});

/** Storage nodes go one at a time whatever `maxParallel` says, so that no two replicas are at risk together. */
function earlierStorageNode(node: PlannedNode, situation: Situation): Work["yieldsTo"] {
  if (!isStorageNode(node)) return undefined;
  const { nodes, spec, cluster } = situation;
  const earlier = nodes
    .slice(0, nodes.indexOf(node))
    .findLast((other) => isStorageNode(other) && !other.isNew && needsNodeUpgrade(other, spec, cluster));
  return earlier && { step: "upgrade-minions", node: earlier.name };
}

export const upgradeMinions = nodeStep({
  name: "upgrade-minions",
  title: "Upgrade the minions",
  after: [upgradeMasters],
  needsApi: true,
  plan(node, situation) {
    const work = isVital(node) ? undefined : planUpgrade(node, situation);
    const yieldsTo = work && earlierStorageNode(node, situation);
    return work && { ...work, inTurn: true, atOnce: situation.spec.upgrade?.maxParallel, yieldsTo };
  },
  run: runUpgrade,
});
