// Each subject adds its own facts to these two, beside the probe that finds them.
import type { Node } from "../../spec/nodes";
import type { Probe, Report } from "../ssh/probe";
import { script } from "../ssh/script";
import type { Marks } from "./marks";
import type { KubeObject, NodeObject } from "./objects";
import { type ClusterRecord, RECORD_LABEL, RECORD_NAME } from "./record";
import { itemsIn, listPath } from "./resources";

/** A machine as the probes found it. */
export interface NodeFacts extends Marks {}

/** A running cluster, as one of its masters sees it. */
export interface ClusterFacts {
  /** The master that answered. */
  readonly master: string;
  readonly nodes: ReadonlyMap<string, NodeObject>;
  readonly record: ClusterRecord;
}

export interface ProbedNode extends Node {
  readonly facts: NodeFacts;
}

/** The Nodes, or the engine's own ConfigMaps or PersistentVolumes. */
export function objectsIn<Item extends KubeObject = KubeObject & { readonly data?: object }>(
  report: Report,
  kind: string,
): Item[] {
  return report.all("list").flatMap((list) => (list.startsWith(`{"kind":"${kind}List"`) ? itemsIn<Item>(list) : []));
}

const printObjects = script(__dirname, "facts", { API_PATHS: "list" });

const LISTS = [
  listPath("nodes"),
  ...(["configmaps", "persistentvolumes"] as const).map((resource) => listPath(resource, { labels: RECORD_LABEL })),
];

/** Prints these lists of the API, for `objectsIn`. */
export function listing(...paths: string[]): string {
  return printObjects.part({ API_PATHS: paths });
}

/** Fails unless the API answers from etcd, and finds out nothing more. */
export const answerProbe: Probe = {
  part: () => listing(listPath("namespaces", { fields: "metadata.name=default" })),
  parse: () => ({}),
};

export const clusterProbe: Probe<Pick<ClusterFacts, "master" | "nodes" | "record">> = {
  part: () => listing(...LISTS),
  parse: (report) => ({
    master: report.node,
    nodes: new Map(objectsIn<NodeObject>(report, "Node").map((node) => [node.metadata.name, node])),
    record: objectsIn(report, "ConfigMap").find(({ metadata }) => metadata.name === RECORD_NAME)?.data ?? {},
  }),
};
