import { Fn } from "cdktf";
import type { Cidr } from "../../spec/cidr";
import { letterOf, ZONE_LETTERS } from "./regions";

export type Tier = "public" | "private";

/** A VPC is cut into sixteen: the public subnets of zones a to h, then the private ones. */
const SUBNET_BITS = 4;

/** The widest that AWS allows, and the narrowest whose subnets are the /27 that a load balancer wants. */
export const VPC_PREFIXES = [16, 27 - SUBNET_BITS] as const;

/** AWS keeps five, and a load balancer wants eight free. */
const RESERVED_ADDRESSES = 13;

/** Token. */
export function subnetRange(nodeCidr: string, tier: Tier, zone: string): string {
  const index = ZONE_LETTERS.indexOf(letterOf(zone)) + (tier === "private" ? ZONE_LETTERS.length : 0);
  return Fn.cidrsubnet(nodeCidr, SUBNET_BITS, index);
}

export function nodesPerZone(nodeCidr: Cidr): number {
  return nodeCidr.size / 2 ** SUBNET_BITS - RESERVED_ADDRESSES;
}
