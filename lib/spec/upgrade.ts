import { versionProblems, withoutLeadingV } from "./versions";

// Every synth loads this file, and full releases are too plain to be worth the time that semver takes to load.
const minor = (release: string): number => Number(release.split(".")[1]);
const isOlder = (release: string, than: string): boolean => release.localeCompare(than, "en", { numeric: true }) < 0;

/** Why what runs one version cannot go to another; empty when it can. */
export function versionStepProblems(running: string, wanted: string): string[] {
  if (versionProblems(wanted).length > 0) return [];
  const [from, to] = [withoutLeadingV(running), withoutLeadingV(wanted)];
  if (isOlder(to, from)) {
    return [
      `kubernetesVersion cannot go back from "${from}" to "${to}". Put it back. For the older release, deploy another cluster.`,
    ];
  }
  if (minor(to) <= minor(from) + 1) return [];
  return [`kubernetesVersion cannot skip from "${from}" to "${to}". Deploy a release of 1.${minor(from) + 1} first.`];
}
