import type { Construct } from "constructs";
import { HelmChart } from "../constructs/helm-chart";
import { controllerSettings } from "./cloud-controller";
import type { AddonContext } from "./context";
import { EVERY_TAINT, ON_MASTERS, SYSTEM_NAMESPACE } from "./objects";
import { pinnedVersion } from "./versions";

export function addAwsCloudController(scope: Construct, { cluster, options }: AddonContext): void {
  const { name, args, env, securityContext, volumes, volumeMounts } = controllerSettings("aws", cluster);
  const { version = pinnedVersion("awsController", cluster.kubernetesVersion), extraArgs = [] } =
    options.cloudController ?? {};
  new HelmChart(scope, name, {
    cluster,
    repository: "https://kubernetes.github.io/cloud-provider-aws",
    version: pinnedVersion("awsControllerChart", cluster.kubernetesVersion),
    namespace: SYSTEM_NAMESPACE,
    stage: "cloud-controller",
    values: {
      image: { tag: version },
      // The chart writes each into YAML as it is, so the user's are quoted here.
      args: [...args, ...extraArgs.map((arg) => JSON.stringify(arg))],
      env,
      hostNetworking: true,
      nodeSelector: ON_MASTERS,
      tolerations: EVERY_TAINT,
      securityContext,
      extraVolumes: volumes,
      extraVolumeMounts: volumeMounts,
    },
  });
}
