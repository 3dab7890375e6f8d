import { apiNames, KUBEADM_CONFIG, kubeadmFiles } from "../config/kubeadm";
import { isInPlace } from "../config/managed-file";
import { nodeStep } from "../step";
import { configure } from "./configure";

export const restoreControlPlane = nodeStep({
  name: "restore-control-plane",
  title: "Bring the control plane in line",
  // The API server that this waits for may need the other masters' services.
  after: [configure],
  plan(node, situation) {
    if (!node.isMaster || node.isNew) return undefined;
    const isConfigured = kubeadmFiles(node, situation).every((file) => isInPlace(file, node.facts));
    const altered = [...new Set([...node.facts.alteredControlPlane, ...(isConfigured ? [] : [KUBEADM_CONFIG])])];
    if (altered.length === 0) return undefined;
    // With the API down there is no quorum to protect, and the masters may need each other to regain it.
    const inTurn = situation.state === "running";
    return {
      reason: `changed: ${altered.join(", ")}`,
      inTurn,
      etcd: altered.some((path) => path.endsWith("/etcd.yaml")),
    };
  },
  async run({ etcd }, { shell, node, situation }) {
    const values = { CONFIG: KUBEADM_CONFIG, ADDRESS: node.address, API_NAMES: apiNames(situation), ETCD: etcd };
    await shell.run("steps/restore-control-plane", values);
  },
});
