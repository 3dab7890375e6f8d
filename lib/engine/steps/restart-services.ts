import { isVital } from "../../spec/nodes";
import { awaitHealthy } from "../cluster/control-plane";
import { assertSparable } from "../cluster/outage";
import { staticPodsOn } from "../components/components";
import { UNITS } from "../layout";
import { nodeStep } from "../step";

const SERVICES = [UNITS.balancer, UNITS.containerd, UNITS.kubelet];

export const restartServices = nodeStep({
  name: "restart-services",
  title: "Restart the services",
  afterAll: true,
  needsApi: true,
  plan(node, { restartsServices }) {
    if (!restartsServices || node.isNew) return undefined;
    const pods = staticPodsOn(node);
    return { reason: "as asked", inTurn: isVital(node), restarts: [...SERVICES, ...pods], pods };
  },
  async run({ pods }, { session, node, shell }) {
    await assertSparable(session, node);
    await shell.run("steps/restart-services", { NODE: node.name, PODS: pods, UNITS: SERVICES });
    if (isVital(node)) await awaitHealthy(shell);
  },
});
