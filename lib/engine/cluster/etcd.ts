import type { Node } from "../../spec/nodes";
import { ETCD_PORTS } from "../layout";
import type { Shell } from "../transport/shell";

/** As etcd's JSON gateway gives it. A member that has never started has no name. */
export interface EtcdMember {
  readonly ID: string;
  readonly name?: string;
  readonly peerURLs: readonly string[];
  readonly isLearner?: boolean;
}

export function isMemberOn(node: Node, member: EtcdMember): boolean {
  return member.name === node.name || member.peerURLs.some((url) => new URL(url).hostname === node.address);
}

export function clientUrl({ address }: Pick<Node, "address">): string {
  return `https://${address}:${ETCD_PORTS[0]}`;
}

export function peerUrl({ address }: Pick<Node, "address">): string {
  return `https://${address}:${ETCD_PORTS[1]}`;
}

interface Retries {
  readonly seconds?: number;
  /** Part of the error with which etcd says that it is so already. */
  readonly done?: string;
  /** The address of a member that must not be the one asked. */
  readonly avoid?: string;
}

function call(master: Shell, path: string, request: object, retries: Retries = {}): Promise<string> {
  const { seconds = 0, done = "", avoid = "" } = retries;
  const values = { CALL: `cluster/member/${path}`, REQUEST: JSON.stringify(request), PATIENCE: seconds, DONE: done };
  return master.run("cluster/etcd", { ...values, ETCD_AVOID: avoid }, { answers: true });
}

export async function listMembers(master: Shell): Promise<EtcdMember[]> {
  return (JSON.parse(await call(master, "list", { linearizable: true }, { seconds: 15 })) as { members: EtcdMember[] })
    .members;
}

/** etcd itself refuses a removal that would cost it its quorum. */
export async function removeMember(master: Shell, { ID, peerURLs: [url] }: EtcdMember): Promise<void> {
  await call(master, "remove", { ID }, { seconds: 30, done: "member not found", avoid: url && new URL(url).hostname });
}

/** A learner has no vote, so one that never starts costs no quorum. */
export async function addLearner(master: Shell, node: Node): Promise<void> {
  await call(
    master,
    "add",
    { peerURLs: [peerUrl(node)], isLearner: true },
    { seconds: 60, done: "Peer URLs already exists" },
  );
}

/** Waits until it has caught up. */
export async function promoteMember(master: Shell, { ID }: EtcdMember): Promise<void> {
  // etcd's refusal of one that lags begins with the same words.
  await call(master, "promote", { ID }, { seconds: 600, done: 'can only promote a learner member"' });
}
