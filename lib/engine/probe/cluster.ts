import type { EtcdMember } from "../cluster/etcd";
import type { KubeObject, NodeObject } from "../cluster/objects";
import { type ClusterRecord, RECORD_NAME } from "../cluster/record";
import type { Shell } from "../transport/shell";

/** A running cluster, as one of its masters sees it. */
export interface ClusterFacts {
  /** The master that answered. */
  readonly master: string;
  readonly nodes: ReadonlyMap<string, NodeObject>;
  readonly etcdMembers: readonly EtcdMember[];
  /** What runs in kube-system, such as `Deployment/coredns`. */
  readonly workloads: readonly string[];
  readonly record: ClusterRecord;
}

interface Answer {
  readonly etcd: { readonly members: EtcdMember[] };
  readonly objects: { readonly items: KubeObject[] };
  readonly record: { readonly data?: ClusterRecord } | null;
}

export async function probeCluster(master: Shell): Promise<ClusterFacts> {
  const answer = await master.run("probe/cluster", { RECORD_NAME }, { answers: true });
  const { etcd, objects, record } = JSON.parse(answer) as Answer;
  const nodes = objects.items.filter((item): item is NodeObject => item.kind === "Node");
  return {
    master: master.node.name,
    nodes: new Map(nodes.map((node) => [node.metadata.name, node])),
    etcdMembers: etcd.members,
    workloads: objects.items.filter((item) => item.kind !== "Node").map((item) => `${item.kind}/${item.metadata.name}`),
    record: record?.data ?? {},
  };
}
