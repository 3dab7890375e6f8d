import type { Node } from "../../spec/nodes";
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

function call(master: Shell, path: string, request: object): Promise<string> {
  return master.run(
    "cluster/etcd",
    { CALL: `cluster/member/${path}`, REQUEST: JSON.stringify(request) },
    { answers: true },
  );
}

export async function listMembers(master: Shell): Promise<EtcdMember[]> {
  return (JSON.parse(await call(master, "list", {})) as { members: EtcdMember[] }).members;
}

/** etcd itself refuses a removal that would cost it its quorum. */
export async function removeMember(master: Shell, member: EtcdMember): Promise<void> {
  await call(master, "remove", { ID: member.ID });
}
