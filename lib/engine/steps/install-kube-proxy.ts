import { sha256 } from "../../support/digest";
import { writeRecord } from "../cluster/record";
import { KUBEADM_CONFIG, kubeProxyConfiguration } from "../config/kubeadm";
import { clusterStep } from "../step";
import { configure } from "./configure";
import { found } from "./found";
import { restoreControlPlane } from "./restore-control-plane";
import { upgradeMinions } from "./upgrade-nodes";

export const installKubeProxy = clusterStep({
  name: "install-kube-proxy",
  title: "Install kube-proxy",
  after: [configure, found, restoreControlPlane, upgradeMinions],
  needsApi: true,
  plan(situation) {
    const { cluster, spec } = situation;
    const digest = sha256(JSON.stringify([spec.kubernetesVersion, kubeProxyConfiguration(situation)]));
    const exists = cluster?.workloads.includes("DaemonSet/kube-proxy") ?? false;
    if (exists && cluster?.record["kube-proxy"] === digest) return undefined;
    const restarts = exists ? ["kube-proxy"] : [];
    return { reason: exists ? "its version or settings changed" : "it is not there", restarts, exists, digest };
  },
  async run({ exists, digest }, { shell, kubectl, situation }) {
    await shell.run("steps/install-kube-proxy", {
      CONFIG: KUBEADM_CONFIG,
      EXISTS: exists,
      AWAIT: situation.absent.length === 0,
    });
    await writeRecord(kubectl, "kube-proxy", digest);
  },
});
