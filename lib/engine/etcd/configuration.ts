import { holdsExternalEtcd, isVital } from "../../spec/nodes";
import { hasExternalEtcd } from "../../spec/outline";
import type { Spec } from "../../spec/schema";
import { union } from "../../support/lists";
import type { ManagedFile, PodSettings } from "../cluster/managed";
import { SIGNS } from "../cluster/marks";
import type { PlannedNode, Situation } from "../cluster/situation";
import { commonConfiguration, imageConfiguration, initConfiguration } from "../node/components/kubeadm";
import { inputsFile, patchFolder, podSection, podSettings, volumesOf } from "../node/components/static-pods";
import { json } from "../node/files/managed-file";
import { ETCD_CONFIG, ETCD_ENDPOINTS, ETCD_FOLDER, PKI } from "../ssh/paths";
import type { Values } from "../ssh/script";
import { clientUrl } from "./members";
import { etcdImage } from "./versions";

/** How a member runs, on a master or on a machine of its own. */
export function localEtcd(situation: Situation, own?: Readonly<Record<string, string>>): object {
  return { imageTag: situation.membership.imageTags.etcd, ...podSection({ ...situation.pods.etcd, mounts: [] }, own) };
}

/** No balancer lies between: etcd's client passes over a member that is down or still a learner, which one could not. */
export function externalEtcd({ etcdNodes }: Situation): object {
  return {
    endpoints: etcdNodes.map(clientUrl),
    caFile: `${PKI}/etcd/ca.crt`,
    certFile: `${PKI}/apiserver-etcd-client.crt`,
    keyFile: `${PKI}/apiserver-etcd-client.key`,
  };
}

/**
 * @param initial flags that a member reads only while it has no data. By default, one that has lost its data fails, and
 * does not start an empty cluster from which the API servers would read.
 */
export function etcdConfiguration(
  node: PlannedNode,
  situation: Situation,
  initial: Readonly<Record<string, string>> = { "initial-cluster-state": "existing" },
): string {
  // Nothing of the control plane's, so that a change to that restarts no member.
  const cluster = { ...commonConfiguration(situation.spec), etcd: { local: localEtcd(situation, initial) } };
  return [initConfiguration(node, situation), cluster].map(json).join("---\n");
}

/** A member is kubeadm's static pod wherever it runs, so images, flags, upgrades and snapshots work alike for all. */
export function etcdSettings(spec: Spec): PodSettings {
  return podSettings("etcd", spec, [ETCD_FOLDER, `${PKI}/etcd`], spec.components?.etcd);
}

export function memberFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  const { etcd } = situation.pods;
  const [folder, volumes] = [patchFolder(node, situation), volumesOf(etcd)];
  const patch = {
    containers: [{ name: "etcd", volumeMounts: volumes.map(({ path, ...mount }) => ({ ...mount, mountPath: path })) }],
    volumes: volumes.map(({ name, path }) => ({ name, hostPath: { path } })),
  };
  // An external member has a configuration file of its own, whose change tells the same.
  const isStacked = node.holdsEtcd && !holdsExternalEtcd(node);
  return [
    ...(folder ? [{ path: `${folder}/etcd.json`, content: json({ spec: patch }) }] : []),
    // Its version is for an upgrade to change, after a snapshot.
    ...(isStacked ? [inputsFile("etcd", { flags: etcd.flags, mounts: etcd.mounts })] : []),
  ];
}

export function externalEtcdFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  if (!isVital(node) || !hasExternalEtcd(situation.spec)) return [];
  const endpoints = situation.etcdNodes.map((member) => `${clientUrl(member)}\n`).join("");
  const effect: ManagedFile["effect"] = ({ paths, alteredEtcd }) => ({
    alteredEtcd: union(alteredEtcd, paths.includes(SIGNS.etcdData) ? [ETCD_CONFIG] : []),
  });
  return [
    { path: ETCD_CONFIG, content: etcdConfiguration(node, situation), effect },
    ...(node.isMaster ? [{ path: ETCD_ENDPOINTS, content: endpoints }] : []),
  ];
}

export const OTHER_ETCD_INPUTS = { IMAGE: "text", IMAGE_CONFIGURATION: "text" } as const;

/** What `ensure_etcd_image` needs to get another etcd than the cluster's. */
export function otherEtcd(situation: Situation, tag: string): Values<typeof OTHER_ETCD_INPUTS> {
  return { IMAGE: etcdImage(tag), IMAGE_CONFIGURATION: imageConfiguration(situation, tag) };
}
