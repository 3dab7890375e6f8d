import { isVital } from "../../spec/nodes";
import { etcdMachines } from "../../spec/outline";
import { KubeupError } from "../../support/errors";
import { awaitHealthy } from "../cluster/control-plane";
import { listMembers } from "../cluster/etcd";
import { isVerified } from "../cluster/record";
import { clusterStep } from "../step";
import { installDns } from "./install-dns";
import { labelNodes } from "./label-nodes";
import { restartServices } from "./restart-services";
import { awaitNodes } from "./await-nodes";

export const validateControlPlane = clusterStep({
  name: "validate-control-plane",
  title: "Validate the control plane",
  after: [labelNodes, awaitNodes, installDns, restartServices],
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
