import { lostMachines } from "../../spec/lost";
import { changedSettings, goneClusterProblem, machineSettings, unsafeEdits } from "../../spec/edits";
import type { Outline } from "../../spec/outline";
import { outlineProblems } from "../../spec/rules";
import { volumeEditProblems } from "../../spec/volumes";
import { bulleted, KubeupError } from "../../support/errors";
import { pullState, type State } from "../state";
import { storageProblems } from "./storage";
import { type TerraformRun, terraformRun } from "./terraform-run";

const PROTECTED =
  "deletionProtection is on, so nothing was destroyed. To destroy the cluster, set `deletionProtection: false` on its " +
  "Cluster and run `cdktf destroy` again. No deploy is needed in between.";

function clusterProblems(outline: Outline, state: State, { isDestroy, isTargeted }: TerraformRun): string[] {
  const madeWith = state.piece(outline.name, "uid")?.input as ReturnType<typeof machineSettings> | undefined;
  // Terraform runs the destroy steps of the provider in the code, so that is all that a destroy needs unchanged.
  const wanted = isDestroy ? { provider: outline.provider.name } : machineSettings(outline);
  const changed = madeWith ? changedSettings(madeWith, wanted) : [];
  // Terraform knows what a target takes with it, and refuses by prevent_destroy if that is this cluster.
  if (isDestroy) return madeWith && outline.deletionProtection && !isTargeted ? [PROTECTED, ...changed] : changed;
  const deployed = state.spec(outline.name);
  const applied = state.piece(outline.name, "applied")?.input as
    Pick<Outline, "kubernetesVersion" | "volumeLayouts"> | undefined;
  const unsafe =
    deployed && state.isFounded(outline.name)
      ? unsafeEdits(deployed, outline, applied?.kubernetesVersion, lostMachines())
      : [];
  return [
    ...outlineProblems(outline),
    ...changed,
    ...unsafe,
    ...volumeEditProblems(applied?.volumeLayouts, outline.volumeLayouts),
  ];
}

/** Refuses what cannot be done safely, and otherwise answers with each cluster's pinned host keys. */
export async function gate(outlines: readonly Outline[]): Promise<Record<string, Record<string, string>>> {
  const [state, run] = await Promise.all([pullState(), terraformRun()]);
  const names = outlines.map(({ name }) => name);
  const problems = [
    ...state.clusters().flatMap((name) => (names.includes(name) ? [] : [goneClusterProblem(name)])),
    ...outlines.flatMap((outline) =>
      clusterProblems(outline, state, run).map((problem) => `cluster "${outline.name}": ${problem}`),
    ),
  ];
  for (const outline of problems.length === 0 && !run.isDestroy ? outlines : []) {
    problems.push(...(await storageProblems(outline, state)).map((problem) => `cluster "${outline.name}": ${problem}`));
  }
  if (problems.length > 0) throw new KubeupError("refused", bulleted("cdktf-kubeup refuses this change:", problems));
  return Object.fromEntries(names.map((name) => [name, state.hostKeys(name)]));
}
