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
  plan: (node) => (node.isNew ? { reason: "a new node" } : undefined),
  async run(_work, { shell, situation }) {
    await awaitRules(shell, { API_SERVICE: Cidr.parse(situation.spec.network.serviceCidr).address(1) });
  },
});
