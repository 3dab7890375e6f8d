import { Fn, Token } from "cdktf";
import { isToken } from "../terraform/text";

const FOR_1_33 = {
  cilium: "1.20.0",
  calico: "v3.32.1",
  flannel: "v0.28.9",
  metricsServer: "3.13.1",
  headlamp: "0.45.0",
  traefik: "41.3.0",
  awsControllerChart: "0.0.11",
  awsController: "v1.33.0",
  gceController: "v35.0.0",
  awsDiskDriver: "v1.64.0",
  gceDiskDriver: "v1.26.0",
  csiProvisioner: "v5.3.0",
  csiAttacher: "v4.12.0",
  csiResizer: "v1.14.0",
  csiRegistrar: "v2.17.0",
};
// These two sidecars read VolumeAttributesClass v1, which came with 1.34.
const FOR_1_34 = { ...FOR_1_33, awsController: "v1.34.3", csiProvisioner: "v6.3.0", csiResizer: "v2.2.1" };
const FOR_1_35 = { ...FOR_1_34, awsController: "v1.35.0" };
const FOR_1_36 = { ...FOR_1_35, awsController: "v1.36.1" };

export type Component = keyof typeof FOR_1_33;

/** A released row never changes, or a library update would upgrade running clusters. */
export const VERSIONS_BY_MINOR: Readonly<Record<string, Readonly<Record<Component, string>>>> = {
  "1.33": FOR_1_33,
  "1.34": FOR_1_34,
  "1.35": FOR_1_35,
  "1.36": FOR_1_36,
  "1.37": FOR_1_36,
  "1.38": FOR_1_36,
};

const MINOR = "[0-9]+[.][0-9]+";

/** If the Kubernetes version is a token, Terraform picks the row. */
export function pinnedVersion(component: Component, kubernetesVersion: string): string {
  if (isToken(kubernetesVersion)) {
    const column = Object.entries(VERSIONS_BY_MINOR).map(([minor, row]) => [minor, row[component]] as const);
    return Token.asString(
      Fn.lookup(Object.fromEntries(column), Token.asString(Fn.regex(MINOR, kubernetesVersion)), "unsupported"),
    );
  }
  // Cluster reports a version that has no row. Any row will do to find the other mistakes.
  return (VERSIONS_BY_MINOR[new RegExp(MINOR).exec(kubernetesVersion)?.[0] ?? ""] ?? FOR_1_33)[component];
}
