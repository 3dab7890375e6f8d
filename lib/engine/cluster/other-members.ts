import type { TaskContext } from "../step";
import { awaitHealthy } from "./control-plane";

/** Comes before a restart of this node's etcd, which with another member down could cost the quorum. */
export async function awaitOtherMembers({ session, node, situation }: TaskContext): Promise<void> {
  const others = node.holdsEtcd ? situation.etcdNodes.filter((other) => other !== node && !other.isNew) : [];
  await session.inParallel(others, (other) =>
    awaitHealthy(session.shell(other, "await-etcd"), { isMaster: false, holdsEtcd: true }),
  );
}
