import { isToken } from "../../terraform/text";
import type { AwsOptions } from "./options";

export const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;

/** A zone's letter fixes its subnets' ranges, so that adding or reordering zones moves none. */
export const ZONE_LETTERS = "abcdefgh";

/** Where a, b and c are not all open to every account. In us-west-1 it differs from one account to the next. */
const UNUSUAL_LETTERS = new Map([
  ["ap-northeast-1", "acd"],
  ["ca-central-1", "abd"],
  ["cn-north-1", "abd"],
  ["us-west-1", ""],
]);

/** Empty if the user has to name them. */
export function zonesOf({ region, zones, vpc }: AwsOptions): string[] {
  if (zones !== undefined) return zones;
  if (vpc) return Object.keys(vpc.subnets).sort();
  return isToken(region) ? [] : [...(UNUSUAL_LETTERS.get(region) ?? "abc")].map((letter) => region + letter);
}

export function regionOf(zone: string): string {
  return zone.slice(0, -1);
}

export function letterOf(zone: string): string {
  return zone.slice(-1);
}

export interface Partition {
  /** As in ARNs. */
  readonly name: string;
  readonly ec2Principal: string;
  /** The account that publishes Ubuntu. */
  readonly canonical: string;
}

export function partitionOf(region: string): Partition {
  const ec2Principal = "ec2.amazonaws.com";
  if (region.startsWith("cn-"))
    return { name: "aws-cn", ec2Principal: `${ec2Principal}.cn`, canonical: "837727238323" };
  if (region.startsWith("us-gov-")) return { name: "aws-us-gov", ec2Principal, canonical: "513442679011" };
  return { name: "aws", ec2Principal, canonical: "099720109477" };
}
