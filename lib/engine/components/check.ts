import type { Fields } from "../../spec/components/fields";
import { isWithin } from "../../spec/files";
import type { Spec } from "../../spec/schema";
import { json } from "../config/managed-file";
import { userFilesOn } from "../files/readers";
import type { PlannedNode, Situation } from "../situation";
import type { Values } from "../transport/script";
import type { Shell } from "../transport/shell";
import { hasOldMark } from "../upgrade/progress";
import { argumentsOf, type Component, type Flag, folderOf, staticPodsOn } from "./components";
import { kubeletSettings } from "./kubelet";
import { givenFlags, mountsOf } from "./static-pods";

interface Settings {
  readonly flags?: readonly Flag[];
  readonly config?: Fields;
  /** Paths that the machine must have. */
  readonly mounts?: readonly string[];
}

function settingsOn(node: PlannedNode, component: Component, { spec, files }: Situation): Settings {
  if (component === "kubelet") return kubeletSettings(node, spec);
  const coming = userFilesOn(node, files).map(({ path }) => path);
  const mounts = mountsOf(component, spec)
    .flatMap(({ path, writable }) => (writable ? [] : [path]))
    .filter((mount) => !isWithin(mount, folderOf(component)) && !coming.some((path) => isWithin(path, mount)));
  // Only the running program can be asked, and it does not know the flags of the release that is to replace it.
  return { flags: hasOldMark(node, spec) ? [] : givenFlags(component, spec), mounts };
}

function isEmpty({ flags = [], config, mounts = [] }: Settings): boolean {
  return flags.length === 0 && !config && mounts.length === 0;
}

export async function checkSettings(shell: Shell, spec: Spec, component: string, settings: Settings): Promise<void> {
  if (isEmpty(settings)) return;
  const { flags = [], config, mounts = [] } = settings;
  // Without a version kubeadm would look up the latest.
  const cluster = {
    apiVersion: "kubeadm.k8s.io/v1beta4",
    kind: "ClusterConfiguration",
    kubernetesVersion: `v${spec.kubernetesVersion}`,
  };
  await shell.run("components/check", {
    COMPONENT: component,
    FLAGS: argumentsOf(flags),
    FIELDS: config ? [cluster, config].map(json).join("---\n") : "",
    MOUNTS: mounts,
  });
}

/** Touches nothing, and asks nothing about a component that has no settings. */
export async function checkComponents(
  shell: Shell,
  node: PlannedNode,
  situation: Situation,
  components: readonly Component[],
): Promise<void> {
  for (const component of components)
    await checkSettings(shell, situation.spec, component, settingsOn(node, component, situation));
}

/** Checks a new node's settings, and returns the values that watch.sh reads. */
export async function prepareWatch(shell: Shell, node: PlannedNode, situation: Situation): Promise<Values> {
  const all: Component[] = ["kubelet", ...staticPodsOn(node)];
  const watched = all.filter((component) => !isEmpty(settingsOn(node, component, situation)));
  await checkComponents(shell, node, situation, watched);
  return { WATCHED: watched, NODE: node.name };
}
