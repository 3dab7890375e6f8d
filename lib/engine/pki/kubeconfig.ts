import { rmSync, statSync } from "node:fs";
import { parse, stringify } from "yaml";
import type { Spec } from "../../spec/schema";
import { readIfPresent, writePrivateFile } from "../../support/files";
import { kubeconfigPath } from "../../support/paths";
import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Shell } from "../ssh/shell";
import { refreshMerged, unmergeKubeconfig } from "./merged-kubeconfig";

/** The masters' copy is renewed now and then, and this keeps ours close behind. */
const REFRESH_MS = 24 * 60 * 60 * 1000;

interface Kubeconfig {
  readonly clusters: readonly { readonly cluster: object }[];
  readonly users: readonly { readonly user: object }[];
}

/** A kubeconfig from a master, for use from outside the cluster. */
export function forOutside(spec: Spec, kubeconfig: string, userName: string): string {
  const { clusters, users } = parse(kubeconfig) as Kubeconfig;
  const { name } = spec;
  const user = `${name}-${userName}`;
  const extensions = [{ name: "cdktf-kubeup", extension: { uid: spec.uid } }];
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { ...clusters[0]?.cluster, server: spec.apiEndpoint, extensions } }],
    users: [{ name: user, user: users[0]?.user }],
    contexts: [{ name, context: { cluster: name, user } }],
    "current-context": name,
  };
  return stringify(config, { lineWidth: 0 });
}

const readAdminKubeconfig = script(__dirname, "kubeconfig", {}, TEXT);

export async function fetchKubeconfig(spec: Spec, master: Shell): Promise<string> {
  return forOutside(spec, await readAdminKubeconfig(master), "admin");
}

export function hasFreshKubeconfig({ name, uid, apiEndpoint }: Spec): boolean {
  const text = readIfPresent(kubeconfigPath(name));
  if (!text?.includes(uid) || !text.includes(`server: ${apiEndpoint}\n`)) return false;
  return Date.now() - statSync(kubeconfigPath(name)).mtimeMs < REFRESH_MS;
}

export async function saveKubeconfig(spec: Spec, master: Shell): Promise<void> {
  const kubeconfig = await fetchKubeconfig(spec, master);
  writePrivateFile(kubeconfigPath(spec.name), kubeconfig);
  await refreshMerged(spec, kubeconfig);
}

/** Leaves the file if it is that of another stack's cluster of the same name. */
export async function forgetKubeconfig(cluster: string, uid: string): Promise<void> {
  await unmergeKubeconfig({ name: cluster, uid });
  if (readIfPresent(kubeconfigPath(cluster))?.includes(uid)) rmSync(kubeconfigPath(cluster), { force: true });
}
