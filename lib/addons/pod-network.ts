import type { Construct } from "constructs";
import { HelmChart, type HelmChartProps } from "../constructs/helm-chart";
import type { AddonContext } from "./context";
import { mergedValues } from "./values";
import { pinnedVersion } from "./versions";

type OverlayName = "cilium" | "calico" | "flannel";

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
