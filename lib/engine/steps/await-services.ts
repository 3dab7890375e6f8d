import { Cidr } from "../../spec/cidr";
import { nodeStep } from "../step";
import { installKubeProxy } from "./install-kube-proxy";

/** A pod that calls a Service before kube-proxy's rules are there waits out a long timeout. */
export const awaitServices = nodeStep({
  name: "await-services",
  title: "Wait for kube-proxy",
  after: [installKubeProxy],
  needsApi: true,
  plan: (node) => (node.isNew ? { reason: "a new node" } : undefined),
  async run(_work, { shell, situation }) {
    await shell.run("steps/await-services", { API_SERVICE: Cidr.parse(situation.spec.network.serviceCidr).address(1) });
  },
});
