import { isVital } from "../../spec/nodes";
import { etcdMachines } from "../../spec/outline";
import { KubeupError } from "../../support/errors";
import { isVerified } from "../cluster/record";
import { clusterStep } from "../cluster/step";
import { listMembers } from "../etcd/members";
import { awaitHealthy } from "../node/components/await-healthy";
import { restartServices } from "./restart-services";

export const validateControlPlane = clusterStep({
  name: "validate-control-plane",
  title: "Validate the control plane",
  nature: "check",
  after: [restartServices],
  needsApi: true,
  plan: ({ spec, cluster }, earlier) =>
    earlier.length > 0 || !isVerified(spec, cluster?.record) ? { reason: "after a change" } : undefined,
  async run(_work, { session, shell, situation }) {
    const { spec, nodes, etcdNodes } = situation;
    await session.inParallel(nodes.filter(isVital), (node) =>
      awaitHealthy(session.shell(node, "validate-control-plane")),
    );
    const voters = (await listMembers(shell))
      .filter((member) => !member.isLearner)
      .map((member) => member.name ?? member.ID);
    const names = etcdNodes.map((node) => node.name);
    if (voters.sort().join() !== names.sort().join()) {
      throw new KubeupError(
        "failed",
        `etcd's voting members are ${voters.join(", ")}, but the ${etcdMachines(spec)} in the code are ${names.join(", ")}.`,
      );
    }
  },
});
