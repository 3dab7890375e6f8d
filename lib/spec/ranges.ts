import { counted } from "../support/words";
import { Cidr, cidrProblems } from "./cidr";
import { NODE_POD_PREFIX } from "./constants";
import type { IsPending } from "./pending";
import type { NetworkSpec } from "./schema";

export type Ranges = Pick<NetworkSpec, "nodeCidr" | "podCidr" | "serviceCidr">;

/** Widest and narrowest prefix. The pod and service bounds are the controller manager's and kubeadm's. */
const PREFIX_BOUNDS = { nodeCidr: [8, 28], podCidr: [8, NODE_POD_PREFIX], serviceCidr: [12, 28] } as const;

const UNUSABLE = {
  "0.0.0.0/8": "reserved",
  "127.0.0.0/8": "loopback",
  "169.254.0.0/16": "link-local",
  "224.0.0.0/4": "multicast",
};

function singleRangeProblems(prop: keyof Ranges, text: string): string[] {
  const malformed = cidrProblems(prop, text);
  if (malformed.length > 0) return malformed;
  const range = Cidr.parse(text);
  const [widest, narrowest] = PREFIX_BOUNDS[prop];
  if (range.prefix < widest || range.prefix > narrowest) {
    const fault = range.prefix < widest ? "large" : "small";
    return [`${prop} "${text}" is too ${fault}. Use a prefix from /${widest} to /${narrowest}.`];
  }
  return Object.entries(UNUSABLE)
    .filter(([unusable]) => range.overlaps(Cidr.parse(unusable)))
    .map(([unusable, kind]) => `${prop} "${text}" overlaps the ${kind} range ${unusable}. Use a private range.`);
}

/** Takes the ranges with their defaults filled in, since a given range can collide with a default one. */
export function rangeProblems(ranges: Ranges, isPending: IsPending): string[] {
  const problems: string[] = [];
  const earlier: [string, Cidr][] = [];
  for (const prop of ["nodeCidr", "podCidr", "serviceCidr"] as const) {
    const text = ranges[prop];
    if (text === undefined || isPending(text)) continue;
    problems.push(...singleRangeProblems(prop, text));
    const range = Cidr.tryParse(text);
    if (!range) continue;
    for (const [otherProp, other] of earlier.filter(([, candidate]) => candidate.overlaps(range))) {
      problems.push(`${otherProp} "${other.toString()}" overlaps ${prop} "${text}". Give one of them another range.`);
    }
    earlier.push([prop, range]);
  }
  return problems;
}

export function podCapacityProblems(podCidr: string, nodeCount: number): string[] {
  const capacity = Cidr.tryParse(podCidr)?.subnetCount(NODE_POD_PREFIX);
  if (!capacity || nodeCount <= capacity) return [];
  const needed = NODE_POD_PREFIX - Math.ceil(Math.log2(nodeCount));
  return [
    `podCidr "${podCidr}" is too small: at a /${NODE_POD_PREFIX} each it holds ${counted(capacity, "node")}, ` +
      `and the cluster has ${nodeCount}. Use a /${needed} or wider.`,
  ];
}
