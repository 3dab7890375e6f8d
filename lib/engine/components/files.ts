import { holdsExternalEtcd } from "../../spec/nodes";
import { clusterConfiguration } from "../config/kubeadm";
import { json, type ManagedFile } from "../config/managed-file";
import type { PlannedNode, Situation } from "../situation";
import { folderOf, type StaticPod, staticPodsOn } from "./components";
import { kubeletSettingFiles } from "./kubelet";
import { apiServerFiles, givenFlags, mountsOf } from "./static-pods";

type Sections = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;

/** What the pod's manifest is made from. Nothing reads it: its change tells which pod to make again. */
export function inputsPath(pod: StaticPod): string {
  return `${folderOf(pod)}/inputs.json`;
}

function inputsOf(pod: StaticPod, situation: Situation): unknown {
  const { spec } = situation;
  const { apiServer, controllerManager, scheduler, etcd, ...rest } = clusterConfiguration(situation) as Sections;
  const shared = { ...rest, dns: undefined };
  return {
    // Its version is for an upgrade to change, after a snapshot.
    etcd: { flags: givenFlags("etcd", spec), mounts: mountsOf("etcd", spec), imageRepository: rest.imageRepository },
    "kube-apiserver": { ...shared, ...apiServer, certSANs: undefined, etcd: etcd?.external },
    "kube-controller-manager": { ...shared, ...controllerManager },
    "kube-scheduler": { ...shared, ...scheduler },
  }[pod];
}

/** The engine's files that change only in a trial. */
export function componentFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  // An external member has a configuration file of its own, whose change tells the same.
  const pods = staticPodsOn(node).filter((pod) => pod !== "etcd" || !holdsExternalEtcd(node));
  return [
    ...kubeletSettingFiles(node, situation.spec),
    ...pods.map((pod) => ({ path: inputsPath(pod), content: json(inputsOf(pod, situation)) })),
    ...(node.isMaster ? apiServerFiles(situation) : []),
  ];
}
