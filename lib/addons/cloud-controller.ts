import type { Cluster } from "../constructs/cluster";
import { CLOUD_CONFIGS, type CloudName } from "../spec/cloud-config";
import { LOCAL_API, UNPRIVILEGED } from "./objects";
import { controllerProxy } from "./proxy";

export interface ControllerSettings {
  readonly name: string;
  readonly args: string[];
  readonly env: object[];
  readonly securityContext: object;
  readonly volumes: object[];
  readonly volumeMounts: object[];
}

/** What both clouds' controllers are run with. */
export function controllerSettings(cloud: CloudName, cluster: Cluster): ControllerSettings {
  const { path, daemonSet } = CLOUD_CONFIGS[cloud];
  return {
    name: daemonSet,
    args: [
      `--cloud-provider=${cloud}`,
      `--cloud-config=${path}`,
      `--cluster-name=${cluster.name}`,
      // The pods' ranges and routes belong to the cluster and its pod network.
      "--allocate-node-cidrs=false",
      "--configure-cloud-routes=false",
      "--bind-address=127.0.0.1",
      "--v=2",
    ],
    env: [
      { name: "KUBERNETES_SERVICE_HOST", value: LOCAL_API.host },
      { name: "KUBERNETES_SERVICE_PORT", value: LOCAL_API.port },
      ...controllerProxy(cluster),
    ],
    // Only root may read the file.
    securityContext: { ...UNPRIVILEGED, runAsUser: 0 },
    volumes: [{ name: "cloud-config", hostPath: { path, type: "File" } }],
    volumeMounts: [{ name: "cloud-config", mountPath: path, readOnly: true }],
  };
}
