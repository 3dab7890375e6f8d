import { awaitHealthy, CONTROL_PLANE, rewriteManifest } from "../cluster/control-plane";
import { KUBEADM_CONFIG, kubeadmFiles } from "../config/kubeadm";
import { isInPlace } from "../config/managed-file";
import { nodeStep } from "../step";
import { configure } from "./configure";
import { renewCertificates } from "./renew-certificates";
import { upgradeControlPlane } from "./upgrade-control-plane";

export const restoreControlPlane = nodeStep({
  name: "restore-control-plane",
  title: "Bring the control plane in line",
  // The API server that this waits for may need the other masters' services.
  after: [configure, upgradeControlPlane, renewCertificates],
  plan(node, situation) {
    if (!node.isMaster || node.isNew) return undefined;
    const isConfigured = kubeadmFiles(node, situation).every((file) => isInPlace(file, node.facts));
    const altered = [...new Set([...node.facts.alteredControlPlane, ...(isConfigured ? [] : [KUBEADM_CONFIG])])];
    if (altered.length === 0) return undefined;
    // With the API down there is no quorum to protect, and the masters may need each other to regain it.
    const inTurn = situation.state === "running";
    const isAltered = (component: string): boolean => altered.some((path) => path.endsWith(`/${component}.yaml`));
    const etcd = isAltered("etcd");
    const restarts = [
      ...(etcd ? ["etcd"] : []),
      ...CONTROL_PLANE.filter((component) => altered.includes(KUBEADM_CONFIG) || isAltered(component)),
    ];
    return { reason: `changed: ${altered.join(", ")}`, inTurn, restarts, etcd };
  },
  async run({ etcd }, { shell }) {
    await shell.run("steps/restore-control-plane", { ACTION: "certificate", CONFIG: KUBEADM_CONFIG });
    if (etcd) await rewriteManifest(shell, "etcd");
    for (const component of CONTROL_PLANE) await rewriteManifest(shell, component);
    await awaitHealthy(shell);
    await shell.run("steps/restore-control-plane", { ACTION: "finish", CONFIG: KUBEADM_CONFIG });
  },
});
