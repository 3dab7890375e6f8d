import type { Spec } from "../../spec/schema";
import type { Cluster } from "../cluster";
import type { Subject } from "./subject";
import { upgrade, type UpgradeOptions } from "./upgrade";

/** A cluster's settings, by subject. Each takes effect at the next deploy, and is undone when it is deleted. */
export interface ClusterSettings {
  /**
   * How a change of `kubernetesVersion` is rolled out.
   * @default - one node at a time, each drained first
   */
  readonly upgrade?: UpgradeOptions;
}

type Name = keyof ClusterSettings;
export type SettingsSpec = Pick<Spec, Name>;

const SUBJECTS: { [Each in Name]: Subject<NonNullable<ClusterSettings[Each]>, Each> } = {
  upgrade,
};

function given(settings: ClusterSettings): { name: Name; subject: Subject<unknown, Name> }[] {
  return (Object.keys(SUBJECTS) as Name[])
    .filter((name) => settings[name] !== undefined)
    .map((name) => ({ name, subject: SUBJECTS[name] }));
}

export function settingsSpec(settings: ClusterSettings, cluster: Cluster): SettingsSpec {
  return Object.fromEntries(given(settings).map(({ name, subject }) => [name, subject.spec(settings[name], cluster)]));
}

export function settingsProblems(settings: ClusterSettings, cluster: Cluster): string[] {
  return given(settings).flatMap(({ name, subject }) => subject.problems(settings[name], cluster));
}
