import { writeRecord } from "../cluster/record";
import { clusterStep } from "../cluster/step";
import { found } from "./found";
import { restoreControlPlane } from "./restore";

const LEVEL = "pod-security.kubernetes.io/enforce";

/**
 * kube-proxy and the control plane's mirror pods meet no pod security level, so under a stricter default no node could
 * join. A level that somebody has given the namespace stays.
 */
export const exemptSystem = clusterStep({
  name: "exempt-system",
  title: "Exempt kube-system from the default pod security level",
  after: [found, restoreControlPlane],
  needsApi: true,
  plan: ({ cluster }) => (cluster?.record["pod-security"] ? undefined : { reason: "its pods need the host" }),
  async run(_work, { kubectl }) {
    const selector = `--selector=kubernetes.io/metadata.name=kube-system,!${LEVEL}`;
    await kubectl.run(["label", "namespaces", selector, `${LEVEL}=privileged`]);
    await writeRecord(kubectl, "pod-security", "exempt");
  },
  effect: (_work, { next }) => next.setRecord("pod-security", "exempt"),
});
