import { shown } from "../support/words";
import { clusterDomain } from "./dns";
import { masterNames, type Outline } from "./outline";
import { versionStepProblems } from "./upgrade";
import { withoutLeadingV } from "./versions";

type Settings = Readonly<Record<string, string | undefined>>;

/** What the machines were made with. */
export function machineSettings(outline: Outline): Settings {
  return { provider: outline.provider.name, nodeCidr: outline.network.nodeCidr, ...outline.provider.fixedSettings };
}

/** What Kubernetes was founded with. */
export function foundingSettings(outline: Outline): Settings {
  const { podCidr, serviceCidr, podNetwork } = outline.network;
  return { podCidr, serviceCidr, podNetwork, dnsDomain: clusterDomain(outline) };
}

export function changedSettings(deployed: Settings, wanted: Settings): string[] {
  return Object.keys(wanted)
    .filter((prop) => (deployed[prop] ?? undefined) !== (wanted[prop] ?? undefined))
    .map(
      (prop) =>
        `${prop} cannot change from ${shown(deployed[prop])} to ${shown(wanted[prop])} on a deployed cluster. ` +
        "Put it back. For the new value, deploy another cluster and move the workloads, or destroy this one first.",
    );
}

/** Terraform takes the masters that leave out of the cluster before any new one joins. */
function masterProblems(deployed: Outline, wanted: Outline): string[] {
  const [before, after] = [masterNames(deployed), masterNames(wanted)];
  const stays = (name: string): boolean =>
    after.includes(name) && deployed.machines[name]?.generation === wanted.machines[name]?.generation;
  const leaving = before.filter((name) => !stays(name));
  const staying = before.length - leaving.length;
  const isJoining = after.length > staying;
  if (staying === 0) {
    return [
      `every master (${leaving.join(", ")}) would be removed or replaced, and the cluster's data with them. ` +
        "Put their names and generations back. Add masters in one deploy, and take old ones away in the next.",
    ];
  }
  if (isJoining && leaving.length > 1) {
    return [`masters ${leaving.join(", ")} would be replaced at once. Replace one in each deploy.`];
  }
  const isUpgrade = withoutLeadingV(deployed.kubernetesVersion) !== withoutLeadingV(wanted.kubernetesVersion);
  if (!isUpgrade || (leaving.length === 0 && !isJoining)) return [];
  return [
    "kubernetesVersion and the masters both change. Change the masters in one deploy and the version in another.",
  ];
}

function swapProblems(deployed: Outline, wanted: Outline): string[] {
  const onlyIn = (one: Outline, other: Outline): string[] =>
    Object.entries(one.pools)
      .filter(([name, { roles }]) => !roles.includes("master") && !(name in other.pools))
      // On machines that exist, a pool can be renamed with none of them leaving.
      .filter(([, { machines }]) => machines.some((machine) => !(machine in other.machines)))
      .map(([name]) => `"${name}"`);
  const [gone, added] = [onlyIn(deployed, wanted), onlyIn(wanted, deployed)];
  if (gone.length === 0 || added.length === 0) return [];
  return [
    `pool ${gone.join(", ")} would be drained before pool ${added.join(", ")} has joined. ` +
      "Add the new pool and deploy, then remove the old one and deploy again.",
  ];
}

/**
 * Why a running cluster cannot go from one outline to the other; empty when it can.
 * @param runningVersion that of the last deploy that succeeded, so that an upgrade which was refused can be taken back
 */
export function unsafeEdits(deployed: Outline, wanted: Outline, runningVersion = deployed.kubernetesVersion): string[] {
  return [
    ...changedSettings(foundingSettings(deployed), foundingSettings(wanted)),
    ...versionStepProblems(runningVersion, wanted.kubernetesVersion),
    ...masterProblems(deployed, wanted),
    ...swapProblems(deployed, wanted),
  ];
}
