import { type Fields, leavesOf, mergeFields } from "../../../spec/config-fields";
import type { Node } from "../../../spec/nodes";
import type { Spec } from "../../../spec/schema";
import type { Flag, ManagedFile } from "../../cluster/managed";
import type { Situation } from "../../cluster/situation";
import { UNITS } from "../../cluster/units";
import { KUBELET_DROP_INS, UNIT_FOLDER } from "../../ssh/paths";
import { json } from "../files/managed-file";
import { argumentsOf, flagList, pathsIn } from "./components";
import { KUBELET_CONFIGURATION, kubeletCommand } from "./kubelet";

const CONFIG_FILE = `${KUBELET_DROP_INS}/50-settings.conf`;
const FLAGS_FILE = `${UNIT_FOLDER}/${UNITS.kubelet}.d/50-kubeup-flags.conf`;

export const KUBELET_FILES = [CONFIG_FILE, FLAGS_FILE];

export interface KubeletSettings {
  readonly flags: readonly Flag[];
  /** A whole KubeletConfiguration, if the user gives any field. */
  readonly config?: Fields;
}

/** The user's: the host's over its pools' over the cluster's. */
export function kubeletSettings(node: Node, spec: Spec): KubeletSettings {
  const pools = node.pools.map((name) => spec.pools[name]);
  const layers = [
    spec.components?.kubelet,
    ...pools.map((pool) => pool?.kubelet),
    ...pools.map((pool) => pool?.kubeletByHost?.[node.name]),
  ];
  const fields = mergeFields(...layers.map((layer) => layer?.config));
  return {
    flags: flagList(Object.fromEntries(layers.flatMap((layer) => Object.entries(layer?.flags ?? {})))),
    config: Object.keys(fields).length > 0 ? { ...KUBELET_CONFIGURATION, ...fields } : undefined,
  };
}

/** systemd reads JSON's escapes in a quoted word, and would expand `%` and `$`. */
function unitWord(text: string): string {
  return JSON.stringify(text).replace(/[%$]/g, "$&$&");
}

export function kubeletSettingFiles(node: Node, { spec }: Situation): ManagedFile[] {
  const { flags, config } = kubeletSettings(node, spec);
  const command = [kubeletCommand(node, spec), ...argumentsOf(flags).map(unitWord)].join(" ");
  return [
    ...(flags.length > 0 ? [{ path: FLAGS_FILE, content: `[Service]\nExecStart=\nExecStart=${command}\n` }] : []),
    ...(config ? [{ path: CONFIG_FILE, content: json(config) }] : []),
  ].map((file) => ({ ...file, isTried: true }));
}

/** The files and folders that hold the user's settings, or that those name. */
export function kubeletPlaces(node: Node, spec: Spec): string[] {
  const { flags, config = {} } = kubeletSettings(node, spec);
  const values = [...flags.map(({ value }) => value), ...leavesOf(config).flatMap(([, value]) => value)];
  return [...KUBELET_FILES, ...pathsIn(values)];
}
