import type { EtcdMember } from "../cluster/etcd";
import type { KubeObject, NodeObject } from "../cluster/objects";
import { type ClusterRecord, RECORD_LABEL, RECORD_NAME } from "../cluster/record";
import { parseReleaseRecords, type ReleaseRecord } from "../releases/records";
import type { Offer } from "../storage/offers";
import type { Shell } from "../transport/shell";
import { damagedReleases } from "./releases";

/** A running cluster, as one of its masters sees it. */
export interface ClusterFacts {
  /** The master that answered. */
  readonly master: string;
  readonly nodes: ReadonlyMap<string, NodeObject>;
  readonly etcdMembers: readonly EtcdMember[];
  /** What runs in kube-system, such as `Deployment/coredns`. */
  readonly workloads: readonly string[];
  readonly record: ClusterRecord;
  readonly releases: Readonly<Record<string, ReleaseRecord>>;
  readonly damagedReleases: readonly string[];
  readonly offers: readonly Offer[];
}

interface Answer {
  readonly etcd: { readonly members: EtcdMember[] };
  readonly objects: { readonly items: KubeObject[] };
  readonly records: { readonly items: (KubeObject & { readonly data?: object })[] };
}

export async function probeCluster(master: Shell): Promise<ClusterFacts> {
  const answer = await master.run("probe/cluster", { RECORD_LABEL }, { answers: true });
  const { etcd, objects, records } = JSON.parse(answer) as Answer;
  const nodes = objects.items.filter((item): item is NodeObject => item.kind === "Node");
  const configMaps = records.items.filter(({ kind }) => kind === "ConfigMap");
  const releases = parseReleaseRecords(configMaps);
  return {
    master: master.node.name,
    nodes: new Map(nodes.map((node) => [node.metadata.name, node])),
    etcdMembers: etcd.members,
    workloads: objects.items.filter((item) => item.kind !== "Node").map((item) => `${item.kind}/${item.metadata.name}`),
    record: configMaps.find(({ metadata }) => metadata.name === RECORD_NAME)?.data ?? {},
    releases,
    damagedReleases: await damagedReleases(master, releases),
    offers: records.items.filter((item): item is Offer => item.kind === "PersistentVolume"),
  };
}
