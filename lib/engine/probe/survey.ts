import type { Node } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import { KubeupError } from "../../support/errors";
import type { Session } from "../session";
import { type ClusterFacts, probeCluster } from "./cluster";
import { type NodeFacts, probeNode } from "./node";

export interface ProbedNode extends Node {
  readonly facts: NodeFacts;
}

/** All that could be learnt of a cluster. */
export interface Survey {
  readonly nodes: readonly ProbedNode[];
  /** Why each of the other nodes could not be probed. */
  readonly failures: ReadonlyMap<string, KubeupError>;
  /** Absent before the cluster is founded, and while its API is down. */
  readonly cluster?: ClusterFacts;
  /** What each master that should have answered for the cluster said. */
  readonly apiFailures: readonly string[];
}

export interface SurveyOptions {
  readonly nodes?: readonly Node[];
  readonly holdsLock?: boolean;
  /** Does not ask for the cluster, which takes each master long to deny while etcd has no quorum. */
  readonly machinesOnly?: boolean;
  /** Does the same if no member of etcd is healthy. They must all be among `nodes`. */
  readonly givesUpWithEtcd?: boolean;
}

/** Whether it has joined this cluster, and no other. */
export function isMember({ facts }: ProbedNode, { uid }: Spec): boolean {
  return facts.membership !== undefined && facts.claim?.uid === uid;
}

function expected(error: unknown): KubeupError {
  if (error instanceof KubeupError) return error;
  throw error;
}

export function survey(session: Session, options: SurveyOptions = {}): Promise<Survey> {
  return session.timed("probe", "Probe the machines", async () => {
    const failures = new Map<string, KubeupError>();
    const probed = await session.inParallel(options.nodes ?? session.nodes, async (node) => {
      try {
        return [{ ...node, facts: await probeNode(session.shell(node, "probe"), options.holdsLock ?? false) }];
      } catch (error) {
        failures.set(node.name, expected(error));
        return [];
      }
    });
    const nodes = probed.flat();
    const apiFailures: string[] = [];
    const isFounded = nodes.some((node) => isMember(node, session.spec));
    if (options.givesUpWithEtcd && isFounded && !nodes.some(({ facts }) => facts.isEtcdHealthy))
      return { nodes, failures, apiFailures: ["no member of etcd is healthy."] };
    for (const node of options.machinesOnly ? [] : nodes) {
      if (!node.isMaster || !isMember(node, session.spec)) continue;
      try {
        return { nodes, failures, apiFailures, cluster: await probeCluster(session.shell(node, "probe")) };
      } catch (error) {
        apiFailures.push(expected(error).message);
      }
    }
    return { nodes, failures, apiFailures };
  });
}
