import { APPROVER } from "../config/certificate-approver";
import { KUBELET_PORT, SIGNS } from "../layout";
import { nodeStep } from "../step";
import { awaitCloud } from "./await-cloud";
import { configure } from "./configure";

/** Until a kubelet has its certificate, its pods' logs and shells are out of reach. */
export const awaitServingCertificates = nodeStep({
  name: "await-serving-certificates",
  title: "Wait for the kubelets' certificates",
  // A kubelet asks once its Node has its addresses.
  after: [configure, awaitCloud],
  needsApi: true,
  plan: ({ isNew, facts }, { spec }) =>
    spec.kubeletServingCertificates && (isNew || !facts.paths.includes(SIGNS.kubeletServingCertificate))
      ? { reason: "it has none from the cluster's CA" }
      : undefined,
  async run(_work, { node, shell }) {
    await shell.run("steps/await-serving-certificates", { APPROVER, ENDPOINT: `${node.address}:${KUBELET_PORT}` });
  },
});
