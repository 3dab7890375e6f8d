import { awaitHealthy } from "../cluster/control-plane";
import { awaitOtherMembers } from "../cluster/other-members";
import { staticPodsOn } from "../components/components";
import { describeTrial, planTrial, runTrial } from "../components/trial";
import { KUBEADM_CONFIG, kubeadmFiles } from "../config/kubeadm";
import { isInPlace } from "../config/managed-file";
import { nodeStep } from "../step";
import { hasOldControlPlane } from "../upgrade/progress";
import { configure } from "./configure";
import { renewCertificates } from "./renew-certificates";
import { upgradeControlPlane } from "./upgrade-control-plane";

const NAME = "restore-control-plane";

export const restoreControlPlane = nodeStep({
  name: NAME,
  title: "Bring the control plane in line",
  // The API server that this waits for may need the other masters' services.
  after: [configure, upgradeControlPlane, renewCertificates],
  plan(node, situation) {
    if (node.isNew || staticPodsOn(node).length === 0) return undefined;
    const isConfigured = kubeadmFiles(node, situation).every((file) => isInPlace(file, node.facts));
    const altered = [...new Set([...node.facts.alteredControlPlane, ...(isConfigured ? [] : [KUBEADM_CONFIG])])];
    const isUpgraded = situation.state === "running" && hasOldControlPlane(node, situation.spec);
    const trial = isUpgraded ? undefined : planTrial(node, situation);
    if (altered.length === 0 && !trial) return undefined;
    const { reason, restarts = [] } = trial ? describeTrial(trial) : {};
    // With the API down there is no quorum to protect, and the masters may need each other to regain it.
    const inTurn = (situation.state === "running" || !node.isMaster) && (!node.holdsEtcd || node.facts.isEtcdHealthy);
    const sick = situation.etcdNodes.find((other) => !other.isNew && !other.facts.isEtcdHealthy);
    return {
      reason: [altered.length > 0 && `changed: ${altered.join(", ")}`, reason].filter(Boolean).join("; "),
      inTurn,
      // A member that was down may be up by now, and must not restart beside this one.
      yieldsTo: inTurn && sick ? { step: NAME, node: sick.name } : undefined,
      restarts,
      trial,
    };
  },
  async run({ trial, inTurn }, context) {
    const { node, shell } = context;
    if (inTurn && trial?.components.includes("etcd")) await awaitOtherMembers(context);
    const values = { CONFIG: KUBEADM_CONFIG };
    if (node.isMaster) await shell.run("steps/restore-control-plane", { ...values, ACTION: "certificate" });
    if (trial) await runTrial(trial, context);
    await awaitHealthy(shell);
    if (node.isMaster) await shell.run("steps/restore-control-plane", { ...values, ACTION: "finish" });
  },
});
