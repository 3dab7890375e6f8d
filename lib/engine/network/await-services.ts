import { Cidr } from "../../spec/cidr";
import { nodeStep } from "../cluster/step";
import { script } from "../ssh/script";
import { installKubeProxy } from "./install-kube-proxy";

const awaitRules = script(__dirname, "await-services", { API_SERVICE: "text" });

/** A pod that calls a Service before kube-proxy's rules are there may wait out a long timeout. */
export const awaitServices = nodeStep({
  name: "await-services",
  title: "Wait for kube-proxy",
  nature: "check",
  after: [installKubeProxy],
  needsApi: true,
  // A first deploy goes on in a second run.
  plan: (node, { cluster }) =>
    node.isNew || cluster?.record.smoke === undefined ? { reason: "a new node" } : undefined,
  async run(_work, { shell, situation }) {
    await awaitRules(shell, { API_SERVICE: Cidr.parse(situation.spec.network.serviceCidr).address(1) });
  },
});
