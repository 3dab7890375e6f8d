import { withNodeSettings } from "../../lib/engine/cluster/node-settings";
import type { NodeObject } from "../../lib/engine/cluster/objects";
import { specDigest } from "../../lib/engine/cluster/record";
import { nodeFiles } from "../../lib/engine/config/node-files";
import { SIGNS, UNITS } from "../../lib/engine/layout";
import { planTasks } from "../../lib/engine/plan";
import type { ClusterFacts } from "../../lib/engine/probe/cluster";
import type { NodeFacts } from "../../lib/engine/probe/node";
import type { ProbedNode, Survey } from "../../lib/engine/probe/survey";
import { assess, type PlannedNode } from "../../lib/engine/situation";
import { programFor } from "../../lib/engine/software/install";
import { PACKAGES_BY_COMMAND } from "../../lib/engine/software/packages";
import { PROGRAMS } from "../../lib/spec/bundle";
import { type Node, nodesOf } from "../../lib/spec/nodes";
import type { Spec } from "../../lib/spec/schema";
import { sha256 } from "../../lib/support/digest";
import { sampleSpec } from "../helpers/specs";

/** The sample spec with pools of these sizes. */
export function specOf(masters: number, minions: number): Spec {
  const spec = { ...sampleSpec(), machines: {} as Spec["machines"] };
  for (const [pool, count, subnet] of [
    ["master", masters, 0],
    ["web", minions, 1],
  ] as const) {
    const names = Array.from({ length: count }, (_, index) => `prod-${pool}-${index + 1}`);
    spec.pools[pool]!.machines = names;
    for (const [index, name] of names.entries()) {
      const address = `10.0.${subnet}.${index + 1}`;
      spec.machines[name] = { id: `id-${name}`, generation: 0, address, ssh: { host: `${name}.invalid` } };
    }
  }
  return spec;
}

export function blankFacts({ name, address }: Node): NodeFacts {
  return {
    os: "debian",
    architecture: "amd64",
    kernel: "6.12.0-1-amd64",
    hostname: name,
    cpus: 2,
    memoryMiB: 4096,
    freeDiskMiB: 20_000,
    hasSwap: false,
    hasSystemd: true,
    hasCgroupV2: true,
    isContainer: false,
    commands: ["ip"],
    paths: [],
    nameservers: ["10.0.0.254"],
    listeningPorts: [22],
    interfaces: [{ name: "eth0", address, prefix: 16, mtu: 1460 }],
    podRouteCount: 0,
    activeUnits: [],
    enabledUnits: [],
    pendingUnits: [],
    programs: {},
    files: {},
    alteredControlPlane: [],
    isEtcdHealthy: false,
    images: [],
  };
}

export function blankSurvey(spec: Spec): Survey {
  const nodes = nodesOf(spec).map((node) => ({ ...node, facts: blankFacts(node) }));
  return { nodes, failures: new Map(), apiFailures: [] };
}

export function nodeObject(name: string): NodeObject {
  return { kind: "Node", metadata: { name }, spec: {}, status: {} };
}

/** What a probe finds after a deploy of the spec has succeeded. */
export function convergedSurvey(spec: Spec): Survey {
  const situation = assess(spec, blankSurvey(spec));
  const tasks = planTasks(situation);
  const digestOf = (step: string) => Reflect.get(tasks.find((task) => task.step === step)?.work ?? {}, "digest");
  const unitsOf = (node: PlannedNode) => [
    ...new Set([...Object.values(UNITS), ...nodeFiles(node, situation).flatMap((file) => file.reader ?? [])]),
  ];
  const nodes = situation.nodes.map((node): ProbedNode => ({
    ...node,
    facts: {
      ...node.facts,
      claim: { cluster: spec.name, uid: spec.uid, podCidr: node.podCidr },
      membership: situation.membership,
      commands: ["ip", "containerd", ...Object.keys(PACKAGES_BY_COMMAND)],
      paths: [SIGNS.kubeletCredentials, SIGNS.pki],
      podRouteCount: node.podCidr ? situation.nodes.length - 1 : 0,
      activeUnits: unitsOf(node),
      enabledUnits: unitsOf(node),
      programs: Object.fromEntries(PROGRAMS.map((name) => [name, programFor(name, node, situation).version])),
      isEtcdHealthy: node.isMaster,
      files: Object.fromEntries(
        nodeFiles(node, situation).map(({ path, content, mode = "644" }) => [path, { sha256: sha256(content), mode }]),
      ),
    },
  }));
  const cluster: ClusterFacts = {
    master: situation.lead.name,
    nodes: new Map(situation.nodes.map((node) => [node.name, withNodeSettings(nodeObject(node.name), node)!])),
    etcdMembers: situation.masters.map(({ name, address }) => ({
      ID: name,
      name,
      peerURLs: [`https://${address}:2380`],
    })),
    workloads: ["DaemonSet/kube-proxy", "Deployment/coredns"],
    record: { "kube-proxy": digestOf("install-kube-proxy"), dns: digestOf("install-dns"), smoke: specDigest(spec) },
    releases: {},
    damagedReleases: [],
  };
  return { nodes, failures: new Map(), apiFailures: [], cluster };
}

/** The same machines as another spec describes them. Those that it adds are blank. */
export function surveyFor(spec: Spec, survey: Survey): Survey {
  const known = new Map(survey.nodes.map(({ name, facts }) => [name, facts]));
  return {
    ...survey,
    nodes: nodesOf(spec).map((node) => ({ ...node, facts: known.get(node.name) ?? blankFacts(node) })),
  };
}

export function withFacts(
  survey: Survey,
  name: string,
  change: Partial<NodeFacts> | ((node: ProbedNode) => Partial<NodeFacts>),
): Survey {
  const changed = (node: ProbedNode) => ({ ...node.facts, ...(typeof change === "function" ? change(node) : change) });
  return {
    ...survey,
    nodes: survey.nodes.map((node) => (node.name === name ? { ...node, facts: changed(node) } : node)),
  };
}

export function withMachineReplaced(survey: Survey, name: string): Survey {
  return withFacts(survey, name, (node) => ({ ...blankFacts(node), claim: undefined, membership: undefined }));
}

export function withCluster(survey: Survey, change: Partial<ClusterFacts>): Survey {
  return { ...survey, cluster: { ...survey.cluster!, ...change } };
}
