// What a probe finds on machines that are new.
import { type Node, nodesOf } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import type { NodeFacts } from "../probe/node";
import type { Survey } from "../probe/survey";
import { NO_STORAGE } from "../storage/facts";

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
    alteredEtcd: [],
    etcdServers: [],
    isEtcdHealthy: false,
    images: [],
    storage: NO_STORAGE,
  };
}

export function blankSurvey(spec: Spec): Survey {
  const nodes = nodesOf(spec).map((node) => ({ ...node, facts: blankFacts(node) }));
  return { nodes, failures: new Map(), apiFailures: [] };
}

/** The same machines as another spec describes them. Those that it adds are blank. */
export function surveyFor(spec: Spec, survey: Survey): Survey {
  const known = new Map(survey.nodes.map(({ name, facts }) => [name, facts]));
  return {
    ...survey,
    nodes: nodesOf(spec).map((node) => ({ ...node, facts: known.get(node.name) ?? blankFacts(node) })),
  };
}
