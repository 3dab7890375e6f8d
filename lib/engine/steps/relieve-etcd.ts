import { holdsExternalEtcd } from "../../spec/nodes";
import { KubeupError } from "../../support/errors";
import { awaitEtcd, awaitOtherMembers } from "../cluster/await-etcd";
import { runEtcdTrial } from "../components/trial";
import { MemberHost } from "../etcd/member";
import { DEFAULT_QUOTA, ETCD_IS_FULL, quotaOf, RAISE_QUOTA } from "../etcd/quota";
import type { PlannedNode } from "../situation";
import { clusterStep, type TaskContext } from "../step";
import type { Shell } from "../transport/shell";
import { hasOldEtcd } from "../upgrade/progress";
import { configure } from "./configure";
import { loadImages } from "./load-images";

const NAME = "relieve-etcd";
const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 1024 ** 2)} MiB`;

function upkeep(shell: Shell, ACTION: string): Promise<string> {
  return shell.run("etcd/upkeep", { ACTION, DEFAULT_QUOTA }, { answers: true });
}

/** Returns why the member is still too full, if it is. */
async function relieve(node: PlannedNode, context: TaskContext): Promise<string | undefined> {
  const { session, situation } = context;
  const shell = session.shell(node, NAME);
  const [size = 0, running = 0] = (await upkeep(shell, "defragment")).split(" ").map(Number);
  await awaitEtcd(shell);
  // An upgrade would bring its own manifest, and that takes a cluster which accepts writes.
  const quota = hasOldEtcd(node, situation.spec) ? running : Math.max(running, quotaOf(situation.spec));
  if (size >= quota)
    return `${node.name} holds ${mebibytes(size)} of current data, and its quota is ${mebibytes(quota)}`;
  if (size * 10 < running * 9 || quota === running) return undefined;
  await awaitOtherMembers({ ...context, node });
  if (holdsExternalEtcd(node)) await new MemberHost(node, shell, situation).align();
  else await runEtcdTrial({ shell, node, situation });
  return undefined;
}

/** All that needs the API is left to the next pass. */
export const relieveEtcd = clusterStep({
  name: NAME,
  title: "Compact and defragment etcd, one member at a time, and clear its alarm",
  after: [configure, loadImages],
  plan: ({ isEtcdFull }) => (isEtcdFull ? { reason: `${ETCD_IS_FULL}; the rest is planned once it does` } : undefined),
  async run(_work, context) {
    const members = context.situation.etcdNodes.filter(({ facts }) => facts.isEtcdHealthy);
    const first = context.session.shell(members[0] ?? context.node, NAME);
    await upkeep(first, "compact");
    const problems: string[] = [];
    for (const member of members) problems.push(...[(await relieve(member, context)) ?? []].flat());
    if (problems.length > 0)
      throw new KubeupError(
        "refused",
        `${ETCD_IS_FULL}: ${problems.join("; ")}. ${RAISE_QUOTA} Or delete objects, and run \`kubeup apply\`.`,
      );
    await upkeep(first, "disarm");
  },
});
