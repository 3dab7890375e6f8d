import { factsOf, type NodeFacts } from "./node-facts";
import { DISTRIBUTIONS, PROVIDERS, type Rule } from "./rules";

/** One reason for one value, and the nodes that give it. */
export interface Evidence {
  readonly value: string;
  /** What those nodes show, such as `providerID aws://*`. */
  readonly sign: string;
  /** Whether something else could have left that sign. */
  readonly inferred: boolean;
  readonly nodeCount: number;
  /** The name of one of those nodes. */
  readonly example: string;
}

export const SUBJECTS = ["provider", "distribution", "regions", "zones", "version"] as const;

export type Subject = (typeof SUBJECTS)[number];

/** An answer is `null` if no node gives evidence for one, and `"mixed"` if nodes give it for several. */
export interface Detection {
  readonly provider: string | null;
  readonly distribution: string | null;
  readonly regions: readonly string[] | null;
  readonly zones: readonly string[] | null;
  /** The kubelets' version. */
  readonly version: string | null;
  readonly nodeCount: number;
  /** The answers that rest on inferred evidence alone. */
  readonly inferred: readonly Subject[];
  readonly evidence: Readonly<Record<Subject, readonly Evidence[]>>;
  /**
   * What could not be read of the input, and so does not count.
   * @default - all was read
   */
  readonly unread?: readonly string[];
}

type Finding = Pick<Evidence, "value" | "sign" | "inferred">;
type Finder = (node: NodeFacts) => Finding | undefined;

function byRules(rules: readonly Rule[], nodes: readonly NodeFacts[]): Finder {
  const signs = rules
    .filter(({ unlessAny }) => !unlessAny || !nodes.some(unlessAny.isOn))
    .flatMap(({ value, signs, inferred = false }) =>
      signs.map(({ text, isOn }) => ({ isOn, finding: { value, sign: text, inferred } })),
    );
  return (node) => signs.find(({ isOn }) => isOn(node))?.finding;
}

const LABEL_VALUE = /^[a-z0-9]([\w.-]{0,61}[a-z0-9])?$/i;
const REDACTED = /xxx|redacted|^hidden$|^removed$/i;

function byLabel(node: NodeFacts, name: "region" | "zone"): Finding | undefined {
  for (const key of [`topology.kubernetes.io/${name}`, `failure-domain.beta.kubernetes.io/${name}`]) {
    const value = node.labels.get(key) ?? "";
    if (LABEL_VALUE.test(value) && !REDACTED.test(value)) return { value, sign: `label ${key}`, inferred: false };
  }
  return undefined;
}

/** AWS and GCE name the zone in the provider id, and the region in the zone. */
const PLACE = /^(?:aws:\/\/\/(([a-z]{2}(?:-[a-z]+){1,2}-\d+)[a-z\d-]+)|gce:\/\/[^/]*\/(([a-z]+-[a-z]+\d+)-[a-z]))\//;

function byPlace(name: "region" | "zone"): Finder {
  return (node) => {
    const [, awsZone, awsRegion, gceZone, gceRegion] = PLACE.exec(node.providerID) ?? [];
    const value = name === "zone" ? (awsZone ?? gceZone) : (awsRegion ?? gceRegion);
    return byLabel(node, name) ?? (value === undefined ? undefined : { value, sign: "providerID", inferred: false });
  };
}

/** A virtual node has no kubelet, and makes its version up. */
function byVersion({ kubeletVersion: value, labels }: NodeFacts): Finding | undefined {
  const isReal = /^v?\d+\.\d+\.\d+[\w.+-]{0,60}$/.test(value) && labels.get("type") !== "virtual-kubelet";
  return isReal ? { value, sign: "kubeletVersion", inferred: false } : undefined;
}

const { compare } = new Intl.Collator("en", { numeric: true });

/** The result does not depend on the nodes' order. */
function gather(nodes: readonly NodeFacts[], find: Finder): Evidence[] {
  const gathered = new Map<string, Evidence>();
  for (const node of nodes) {
    const finding = find(node);
    if (!finding) continue;
    const key = `${finding.value} ${finding.sign}`;
    const { nodeCount = 0, example = node.name } = gathered.get(key) ?? {};
    gathered.set(key, { ...finding, nodeCount: nodeCount + 1, example: node.name < example ? node.name : example });
  }
  return [...gathered.values()].sort((a, b) => compare(a.value, b.value) || compare(a.sign, b.sign));
}

export function valuesOf(evidence: readonly Evidence[]): string[] {
  return [...new Set(evidence.map(({ value }) => value))];
}

function several(evidence: readonly Evidence[]): string[] | null {
  return evidence.length === 0 ? null : valuesOf(evidence);
}

function single(evidence: readonly Evidence[]): string | null {
  const [value = null, other] = valuesOf(evidence);
  return other === undefined ? value : "mixed";
}

export function detectionOf(nodes: readonly NodeFacts[]): Detection {
  const evidence = {
    provider: gather(nodes, byRules(PROVIDERS, nodes)),
    distribution: gather(nodes, byRules(DISTRIBUTIONS, nodes)),
    regions: gather(nodes, byPlace("region")),
    zones: gather(nodes, byPlace("zone")),
    version: gather(nodes, byVersion),
  };
  return {
    provider: single(evidence.provider),
    distribution: single(evidence.distribution),
    regions: several(evidence.regions),
    zones: several(evidence.zones),
    version: single(evidence.version),
    nodeCount: nodes.length,
    inferred: SUBJECTS.filter((name) => evidence[name].length > 0 && evidence[name].every(({ inferred }) => inferred)),
    evidence,
  };
}

/** The same from Node objects, as a Kubernetes client returns them. */
export function detectFromNodes(nodes: readonly object[]): Detection {
  return detectionOf(nodes.map(factsOf));
}
