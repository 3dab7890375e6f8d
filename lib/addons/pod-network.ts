import { Op, Token } from "cdktf";
import type { Construct } from "constructs";
import { HelmChart, type HelmChartProps } from "../constructs/helm-chart";
import { isToken } from "../terraform/text";
import type { AddonContext } from "./context";
import { mergedValues } from "./values";
import { pinnedVersion } from "./versions";

type OverlayName = "cilium" | "calico" | "flannel";

const VXLAN_HEADER_BYTES = 50;

function plus(mtu: number | undefined, bytes: number): number | undefined {
  if (mtu === undefined) return undefined;
  return isToken(mtu) ? Token.asNumber(bytes < 0 ? Op.sub(mtu, -bytes) : Op.add(mtu, bytes)) : mtu + bytes;
}

/** Nothing where the pod network is to find it on the node. */
export function podMtu({ cloud, options }: AddonContext): number | undefined {
  return options.podNetwork?.mtu ?? plus(cloud?.mtu, -VXLAN_HEADER_BYTES);
}

/** For a pod network that is told the network's MTU, and takes off the tunnel's share itself. */
export function networkMtu({ cloud, options }: AddonContext): number | undefined {
  return plus(options.podNetwork?.mtu, VXLAN_HEADER_BYTES) ?? cloud?.mtu;
}

export function hasHostPorts({ options }: AddonContext): boolean {
  return options.podNetwork?.hostPorts ?? true;
}

export function podNetworkVersion(name: OverlayName, { cluster, options }: AddonContext): string {
  return options.podNetwork?.version ?? pinnedVersion(name, cluster.kubernetesVersion);
}

/** The pod network's main chart, with the user's settings laid over the library's. */
export function addPodNetworkChart(
  scope: Construct,
  name: OverlayName,
  context: AddonContext,
  chart: Omit<HelmChartProps, "cluster">,
): void {
  new HelmChart(scope, name, {
    ...chart,
    cluster: context.cluster,
    stage: "pod-network",
    version: podNetworkVersion(name, context),
    values: mergedValues(chart.values ?? {}, context.options.podNetwork?.values),
  });
}
