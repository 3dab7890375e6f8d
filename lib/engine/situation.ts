import { Cidr } from "../spec/cidr";
import { NODE_POD_PREFIX } from "../spec/constants";
import { foundingSettings } from "../spec/edits";
import { holdsExternalEtcd, nodesOf } from "../spec/nodes";
import { hasExternalEtcd } from "../spec/outline";
import type { Spec } from "../spec/schema";
import { KubeupError } from "../support/errors";
import type { UserFile } from "./files/user-files";
import type { Membership } from "./marks";
import { absentMinions } from "./probe/absent";
import type { ClusterFacts } from "./probe/cluster";
import type { ProbedNode, Survey } from "./probe/survey";
import { type Access, readAccess } from "./software/access";
import { type BundleFolder, imageTagsOf } from "./software/source";

export interface PlannedNode extends ProbedNode {
  /** Set where the engine routes pod traffic itself. */
  readonly podCidr?: string;
  /** Whether kubeadm has to run on it. */
  readonly isNew: boolean;
}

/** What the steps plan from: the spec, the survey, and the decisions that several steps share. */
export interface Situation {
  readonly spec: Spec;
  readonly bundle?: BundleFolder;
  readonly access: Access;
  readonly files: readonly UserFile[];
  readonly nodes: readonly PlannedNode[];
  readonly masters: readonly PlannedNode[];
  /** Those that hold an etcd member: the masters, or the machines of an `Etcd`. */
  readonly etcdNodes: readonly PlannedNode[];
  /** The minions that this run leaves out, since they cannot be reached. */
  readonly absent: readonly string[];
  /** Every machine that a node must know of, the absent ones too. */
  readonly peers: readonly Pick<PlannedNode, "name" | "address" | "podCidr">[];
  /** The master that speaks for the cluster, or will once it has founded it. */
  readonly lead: PlannedNode;
  /** `down` means that it was founded and no master answers for it. */
  readonly state: "blank" | "down" | "running";
  /** Whether etcd has passed its quota, and takes no writes. */
  readonly isEtcdFull?: boolean;
  readonly cluster?: ClusterFacts;
  readonly membership: Membership;
  /** The cluster's own jump hosts, where their keys may have to change. */
  readonly bastions?: readonly ProbedNode[];
  /** Set when the user asks for a restart of what has not changed. */
  readonly restartsServices?: boolean;
}

/** A node keeps the range that it was given. New ones take the lowest that are free. */
function assignPodCidrs(spec: Spec, { nodes, cluster }: Survey): Map<string, string> {
  const assigned = new Map<string, string>();
  if (spec.network.podNetwork !== "routed") return assigned;
  const range = Cidr.parse(spec.network.podCidr);
  for (const { name, facts } of nodes) {
    const claimed = facts.claim?.podCidr;
    // The pod range may still be corrected while no deploy has got as far as kubeadm.
    if (claimed && range.overlaps(Cidr.parse(claimed))) assigned.set(name, claimed);
  }
  const names = new Set(nodes.map((node) => node.name));
  const others = [...(cluster?.nodes.values() ?? [])].filter((object) => !names.has(object.metadata.name));
  const taken = new Set([...assigned.values(), ...others.map((object) => object.spec.podCIDR)]);
  let index = 0;
  for (const { name } of nodes.filter((node) => !assigned.has(node.name))) {
    while (taken.has(range.subnet(NODE_POD_PREFIX, index).toString())) index++;
    if (index >= range.subnetCount(NODE_POD_PREFIX)) {
      throw new KubeupError(
        "refused",
        `podCidr ${range.toString()} has no range left for ${name}. Delete the Nodes that are gone.`,
      );
    }
    assigned.set(name, range.subnet(NODE_POD_PREFIX, index++).toString());
  }
  return assigned;
}

/** After a restore onto a cluster with other keys, that cluster's minions have to join the restored one. */
function trustsAnotherCa({ isMaster, holdsEtcd, facts }: ProbedNode, lead: ProbedNode | undefined): boolean {
  const [own, wanted] = [facts, lead?.facts].map((found) => found?.certificates?.ca?.fingerprint);
  return !isMaster && !holdsEtcd && own !== undefined && wanted !== undefined && own !== wanted;
}

function isNew(node: ProbedNode, cluster: ClusterFacts | undefined): boolean {
  if (!node.facts.membership) return true;
  const isStacked = node.holdsEtcd && !holdsExternalEtcd(node);
  return isStacked && cluster !== undefined && !cluster.etcdMembers.some((member) => member.name === node.name);
}

export function assess(spec: Spec, survey: Survey, bundle?: BundleFolder, files: readonly UserFile[] = []): Situation {
  const { cluster } = survey;
  const podCidrs = assignPodCidrs(spec, survey);
  const speaker = survey.nodes.find((node) => node.name === cluster?.master);
  const nodes = survey.nodes.map((node) => ({
    ...node,
    podCidr: podCidrs.get(node.name),
    isNew: isNew(node, cluster) || trustsAnotherCa(node, speaker),
  }));
  const masters = nodes.filter((node) => node.isMaster);
  const lead = masters.find((node) => (cluster ? node.name === cluster.master : !node.isNew)) ?? masters[0];
  if (!lead) throw new Error("A survey without a master cannot be assessed");
  const marks = masters.flatMap(({ facts }) => facts.membership ?? []);
  const { kubernetesVersion } = spec;
  const peers = nodesOf(spec).map(({ name, address }) => ({
    name,
    address,
    podCidr: podCidrs.get(name) ?? cluster?.nodes.get(name)?.spec.podCIDR,
  }));
  return {
    spec,
    bundle,
    access: readAccess(spec),
    files,
    nodes,
    masters,
    etcdNodes: nodes.filter((node) => node.holdsEtcd),
    absent: absentMinions(spec, survey),
    peers,
    lead,
    cluster,
    isEtcdFull: nodes.some(({ facts }) => facts.isEtcdFull),
    state: cluster ? "running" : lead.facts.membership ? "down" : "blank",
    membership: marks.find((mark) => mark.kubernetesVersion === kubernetesVersion) ?? {
      kubernetesVersion,
      settings: foundingSettings(spec),
      ...(hasExternalEtcd(spec) && { hasExternalEtcd: true }),
      imageTags: imageTagsOf(spec, bundle),
    },
  };
}

/** What a node that has just joined is marked with. */
export function membershipMark({ address }: PlannedNode, { membership }: Situation): string {
  return JSON.stringify({ ...membership, address });
}

/** Whether this run answers for the Node of that name. */
export function isPresent({ spec, absent }: Situation, name: string): boolean {
  return name in spec.machines && !absent.includes(name);
}

/** Works out once what is the same for every node, which keeps planning linear in their number. */
export function shared<Value extends object>(make: (situation: Situation) => Value): (situation: Situation) => Value {
  const values = new WeakMap<Situation, Value>();
  return (situation) => {
    const value = values.get(situation) ?? make(situation);
    values.set(situation, value);
    return value;
  };
}
