import { Op, Token } from "cdktf";
import type { Construct } from "constructs";
import { HelmChart } from "../constructs/helm-chart";
import { isToken } from "../terraform/text";
import type { AddonContext } from "./context";
import { addPodNetworkChart, podNetworkVersion } from "./pod-network";

const ORIGIN = { repository: "https://docs.tigera.io/calico/charts", namespace: "tigera-operator" };
const VXLAN_HEADER_BYTES = 50;

/** Unlike the other pod networks, Calico is told the pods' MTU and not the network's. */
function podMtu(mtu: number): number {
  return isToken(mtu) ? Token.asNumber(Op.sub(mtu, VXLAN_HEADER_BYTES)) : mtu - VXLAN_HEADER_BYTES;
}

/** It reaches the API by the Service. Its setting for another address also applies to pods off the host's network. */
export function addCalico(scope: Construct, context: AddonContext): void {
  const { cluster, cloud } = context;
  const definitions = new HelmChart(scope, "calico-crds", {
    ...ORIGIN,
    cluster,
    chart: "crd.projectcalico.org.v1",
    version: podNetworkVersion("calico", context),
    stage: "pod-network",
    // It has no pods. Helm waits until the API serves the new kinds.
    wait: true,
  });
  addPodNetworkChart(scope, "calico", context, {
    ...ORIGIN,
    chart: "tigera-operator",
    dependsOn: [definitions],
    values: {
      manageCRDs: false,
      priorityClassName: "system-cluster-critical",
      apiServer: { enabled: false },
      goldmane: { enabled: false },
      whisker: { enabled: false },
      installation: {
        cni: { type: "Calico" },
        flexVolumePath: "None",
        calicoNetwork: {
          bgp: "Disabled",
          // It has to match kube-proxy's mode.
          linuxDataplane: "Nftables",
          nodeAddressAutodetectionV4: { kubernetes: "NodeInternalIP" },
          ...(cloud && { mtu: podMtu(cloud.mtu) }),
          ipPools: [{ name: "pods", cidr: cluster.network.podCidr, encapsulation: "VXLAN", natOutgoing: "Enabled" }],
        },
      },
    },
  });
}
