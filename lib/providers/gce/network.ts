import { ComputeNetwork } from "@cdktf/provider-google/lib/compute-network";
import { ComputeRouter } from "@cdktf/provider-google/lib/compute-router";
import { ComputeRouterNat } from "@cdktf/provider-google/lib/compute-router-nat";
import { ComputeSubnetwork } from "@cdktf/provider-google/lib/compute-subnetwork";
import type { Context } from "./context";
import type { GceVpc } from "./options";

const DEFAULT_MTU = 1460;

export interface GceNetwork {
  /** The project that holds the VPC. */
  readonly project: string;
  readonly networkId: string;
  readonly networkName: string;
  readonly subnetworkId: string;
  readonly subnetworkName: string;
  readonly mtu: number;
  /** Absent in an existing VPC, like the resources below. */
  readonly vpc?: ComputeNetwork;
  readonly subnetwork?: ComputeSubnetwork;
  /** Only with private nodes. */
  readonly nat?: ComputeRouterNat;
}

function existingNetwork({ settings }: Context, existing: GceVpc): GceNetwork {
  const { network, subnetwork, project = settings.project, mtu = DEFAULT_MTU } = existing;
  return {
    project,
    networkId: `projects/${project}/global/networks/${network}`,
    networkName: network,
    subnetworkId: `projects/${project}/regions/${settings.region}/subnetworks/${subnetwork}`,
    subnetworkName: subnetwork,
    mtu,
  };
}

function addNat(context: Context, vpc: ComputeNetwork, subnetwork: ComputeSubnetwork): ComputeRouterNat {
  const { region } = context.settings;
  const router = context.add(ComputeRouter, "nat", { name: context.name("nat"), region, network: vpc.id });
  return context.add(ComputeRouterNat, "nat", {
    name: context.name("nat"),
    region,
    router: router.name,
    natIpAllocateOption: "AUTO_ONLY",
    sourceSubnetworkIpRangesToNat: "LIST_OF_SUBNETWORKS",
    subnetwork: [{ name: subnetwork.id, sourceIpRangesToNat: ["ALL_IP_RANGES"] }],
    // All of a node's pods share its ports, and the fixed default is 64.
    enableDynamicPortAllocation: true,
    enableEndpointIndependentMapping: false,
    logConfig: { enable: true, filter: "ERRORS_ONLY" },
  });
}

/** One subnetwork spans all of a region's zones. */
export function createNetwork(context: Context): GceNetwork {
  const { settings, cluster } = context;
  if (settings.vpc) return existingNetwork(context, settings.vpc);
  const vpc = context.add(ComputeNetwork, "vpc", {
    name: context.name("vpc"),
    autoCreateSubnetworks: false,
    mtu: DEFAULT_MTU,
  });
  const subnetwork = context.add(ComputeSubnetwork, "nodes", {
    name: context.name("nodes"),
    region: settings.region,
    network: vpc.id,
    ipCidrRange: cluster.nodeCidr,
    privateIpGoogleAccess: true,
  });
  return {
    project: settings.project,
    networkId: vpc.id,
    networkName: vpc.name,
    subnetworkId: subnetwork.id,
    subnetworkName: subnetwork.name,
    mtu: DEFAULT_MTU,
    vpc,
    subnetwork,
    nat: settings.privateNodes ? addNat(context, vpc, subnetwork) : undefined,
  };
}
