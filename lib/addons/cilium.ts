import { Lazy } from "cdktf";
import type { Construct } from "constructs";
import type { AddonContext } from "./context";
import { LOCAL_API, SYSTEM_NAMESPACE } from "./objects";
import { addPodNetworkChart } from "./pod-network";

/** Its tunnels end at each Node's internal address, which is the kubelet's `--node-ip`. */
export function addCilium(scope: Construct, context: AddonContext): void {
  const { cluster, cloud } = context;
  addPodNetworkChart(scope, "cilium", context, {
    repository: "https://helm.cilium.io",
    namespace: SYSTEM_NAMESPACE,
    values: {
      k8sServiceHost: LOCAL_API.host,
      k8sServicePort: LOCAL_API.port,
      kubeProxyReplacement: false,
      routingMode: "tunnel",
      tunnelProtocol: "vxlan",
      tunnelPort: 8472,
      // The network's own: Cilium takes off the tunnel's share.
      ...(cloud && { MTU: cloud.mtu }),
      // The chart's own pool is 10.0.0.0/8, which overlaps most nodes' ranges.
      ipam: { mode: "kubernetes" },
      k8s: { requireIPv4PodCIDR: true },
      // Beside kube-proxy, Cilium leaves host ports to the node's portmap plugin.
      cni: { chainingMode: "portmap" },
      // The chart's certificates for it expire after a year, and nothing would renew them.
      hubble: { enabled: false },
      rollOutCiliumPods: true,
      operator: {
        rollOutPods: true,
        // No two of them share a node.
        replicas: Lazy.numberValue({ produce: () => Math.min(2, cluster._machines.size) }),
      },
    },
  });
}
