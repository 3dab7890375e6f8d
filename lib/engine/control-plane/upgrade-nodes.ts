import minor from "semver/functions/minor";
import type { ProgramName } from "../../spec/bundle";
import { isStorageNode, isVital } from "../../spec/nodes";
import { except, omit } from "../../support/lists";
import type { ManagedFile } from "../cluster/managed";
import { isReady } from "../cluster/objects";
import { type PlannedNode, shared, type Situation } from "../cluster/situation";
import { type EffectContext, nodeStep, type Step, type TaskContext } from "../cluster/step";
import { type Unit, UNITS } from "../cluster/units";
import type { Task, Work } from "../core/task";
import { awaitOtherMembers } from "../etcd/await";
import { isOwnProgram } from "../inputs/bundle";
import { catchUpServices } from "../network/catch-up";
import { awaitHealthy } from "../node/components/await-healthy";
import { staticPodsOn } from "../node/components/components";
import { type Configuration, predictConfiguration, writeConfiguration } from "../node/configure";
import { drain } from "../node/drain";
import { fingerprint } from "../node/files/managed-file";
import { install, type Program, programFor, withPrograms } from "../node/software/programs";
import { hasOldKubelet, needsNodeUpgrade, UPGRADING } from "../node/software/progress";
import { script } from "../ssh/script";
import type { Shell } from "../ssh/shell";
import { awaitUpgradedKubelet } from "./await-kubelet";
import { restoreControlPlane } from "./restore";

/** The kubelet comes last, since its version says that the others are in place. */
const NODE_PROGRAMS: readonly ProgramName[] = ["runc", "cni-plugins", "containerd", "kubelet"];

interface NodeUpgrade extends Work {
  readonly drains: boolean;
  readonly programs: readonly Program[];
  readonly restarts: readonly Unit[];
  readonly configuration?: Configuration;
  /** Whether the new kubelet makes its static pods anew. */
  readonly replacesPods?: boolean;
}

/** The files that differ once the node has these programs. `configure` writes them for the programs that it has now. */
function filesChangedBy(programs: readonly Program[], node: PlannedNode, situation: Situation): ManagedFile[] {
  const upgraded = { ...node, facts: { ...node.facts, ...withPrograms(node.facts, programs) } };
  const before = new Map(situation.filesOf(node, situation).map((file) => [file.path, fingerprint(file).sha256]));
  return situation.filesOf(upgraded, situation).filter((file) => fingerprint(file).sha256 !== before.get(file.path));
}

function planUpgrade(node: PlannedNode, situation: Situation): NodeUpgrade | undefined {
  const { spec, cluster } = situation;
  if (node.isNew || !needsNodeUpgrade(node, spec, cluster)) return undefined;
  if (!hasOldKubelet(node, spec))
    return { reason: "put it back in service", drains: false, programs: [], restarts: [] };

  const programs = NODE_PROGRAMS.map((name) => programFor(name, node, situation)).filter(
    ({ name, version }) => isOwnProgram(name, spec) && node.facts.programs[name] !== version,
  );
  const changed = filesChangedBy(programs, node, situation);
  const replaced = [...(programs.some(({ name }) => name === "containerd") ? [UNITS.containerd] : []), UNITS.kubelet];
  const restarts = [...new Set([...changed.flatMap(({ reader }) => reader ?? []), ...replaced])];
  const drains = spec.upgrade?.safety !== "offline" && cluster?.nodes.has(node.name) === true;
  const reason = `${drains ? "drain it, " : ""}restart it with ${programs.map(({ name, version }) => `${name} ${version}`).join(", ")}`;
  const configuration = { reason, changed, obsolete: [], units: restarts, stale: restarts, readers: [] };
  const replacesPods = isVital(node) && minor(node.facts.programs.kubelet ?? "") !== minor(spec.kubernetesVersion);
  return { reason, drains, programs, restarts, configuration, replacesPods };
}

const takeKubeletSettings = script(__dirname, "upgrade-nodes", { STALE_UNITS: "list" });

const handOver = script(__dirname, "hand-over", { NODE: "text", PODS: "list" });

async function restartUnits(shell: Shell, { configuration, replacesPods }: NodeUpgrade): Promise<void> {
  if (!configuration) return;
  if (!replacesPods) return writeConfiguration(shell, configuration);
  await writeConfiguration(shell, { ...configuration, units: except(configuration.units, [UNITS.kubelet]) });
  await handOver(shell, { NODE: shell.node.name, PODS: staticPodsOn(shell.node).reverse() });
}

const beforeMinions = shared((): { catchingUp?: Promise<void> } => ({}));

/** The control plane has restarted before each master's turn, and before the first minion's. */
function catchUpAfterRestarts({ session, kubectl, node, situation }: TaskContext): Promise<void> {
  const catchUp = (): Promise<void> => {
    const members = situation.nodes.filter(({ isNew }) => !isNew);
    return catchUpServices(session, kubectl, members);
  };
  return isVital(node) ? catchUp() : (beforeMinions(situation).catchingUp ??= catchUp());
}

async function runUpgrade(work: NodeUpgrade, context: TaskContext): Promise<void> {
  const { shell, kubectl } = context;
  const [{ name }, { spec }] = [context.node, context.situation];
  if (work.drains) {
    await awaitOtherMembers(context);
    await catchUpAfterRestarts(context);
  }
  const before = await kubectl.node(name);
  const mark = before?.metadata.annotations?.[UPGRADING] ?? (before?.spec.unschedulable ? "cordoned" : "schedulable");
  if (before) await kubectl.run(["annotate", "--overwrite", "node", name, `${UPGRADING}=${mark}`]);
  if (before && work.drains) await drain(kubectl, spec, name, mark === "cordoned");

  if (work.restarts.length > 0) await takeKubeletSettings(shell, { STALE_UNITS: work.restarts });
  for (const program of work.programs) await install(shell, program);
  await restartUnits(shell, work);

  const wasReady = before !== undefined && isReady(before);
  await awaitUpgradedKubelet(kubectl, shell.node, spec.kubernetesVersion, { wasReady, arePodsNew: work.replacesPods });
  if (isVital(shell.node)) await awaitHealthy(shell);
  const patch = { metadata: { annotations: { [UPGRADING]: null } }, spec: { unschedulable: mark === "cordoned" } };
  await kubectl.run(["patch", "node", name, "--type=merge", `--patch=${JSON.stringify(patch)}`]);
}

function predictUpgrade({ programs, configuration }: NodeUpgrade, context: EffectContext): void {
  const { node, next } = context;
  next.setNode(node, (facts) => withPrograms(facts, programs));
  if (configuration) predictConfiguration(configuration, context);
  const object = next.objects.get(node.name);
  if (!object) return;
  const annotations = omit(object.metadata.annotations ?? {}, [UPGRADING]);
  next.objects.set(node.name, { ...object, metadata: { ...object.metadata, annotations } });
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
  effect: predictUpgrade,
});

/** Storage nodes go one at a time whatever `maxParallel` says, so that no two replicas are at risk together. */
function withStorageInTurn(step: Step): Step {
  return {
    ...step,
    plan(situation, earlier): Task[] {
      const storage = new Set(situation.nodes.filter(isStorageNode).map(({ name }) => name));
      let last: Work["yieldsTo"];
      return step.plan(situation, earlier).map((task) => {
        if (task.node === undefined || !storage.has(task.node)) return task;
        const work = { ...task.work, yieldsTo: last };
        last = { step: task.step, node: task.node };
        return { ...task, work };
      });
    },
  };
}

export const upgradeMinions = withStorageInTurn(
  nodeStep({
    name: "upgrade-minions",
    title: "Upgrade the minions",
    after: [upgradeMasters],
    needsApi: true,
    plan(node, situation) {
      const work = isVital(node) ? undefined : planUpgrade(node, situation);
      return work && { ...work, inTurn: true, atOnce: situation.spec.upgrade?.maxParallel };
    },
    run: runUpgrade,
    effect: predictUpgrade,
  }),
);
