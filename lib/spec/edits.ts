import { shown } from "../support/words";
import { masterNames, type Outline } from "./outline";
import { withoutLeadingV } from "./versions";

type Settings = Readonly<Record<string, string | undefined>>;

/** What the machines were made with. */
export function machineSettings(outline: Outline): Settings {
  return { provider: outline.provider.name, nodeCidr: outline.network.nodeCidr, ...outline.provider.fixedSettings };
}

/** What Kubernetes was founded with. */
export function foundingSettings(outline: Outline): Settings {
  const { podCidr, serviceCidr, podNetwork } = outline.network;
  return { kubernetesVersion: withoutLeadingV(outline.kubernetesVersion), podCidr, serviceCidr, podNetwork };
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

function lostMasters(deployed: Outline, wanted: Outline): string[] {
  const kept = new Set(masterNames(wanted));
  return masterNames(deployed).flatMap((name) => {
    if (!kept.has(name)) {
      return [`master ${name} would be removed, which can cost etcd its quorum. Put its pool's name and count back.`];
    }
    const { generation } = deployed.machines[name] ?? {};
    if (generation === wanted.machines[name]?.generation) return [];
    return [
      `master ${name} would be replaced, which can cost etcd its quorum. Put its generation back to ${generation}.`,
    ];
  });
}

/** Why a running cluster cannot go from one outline to the other; empty when it can. */
export function unsafeEdits(deployed: Outline, wanted: Outline): string[] {
  return [...changedSettings(foundingSettings(deployed), foundingSettings(wanted)), ...lostMasters(deployed, wanted)];
}
