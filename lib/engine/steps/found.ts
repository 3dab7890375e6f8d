import { readAuthority } from "../certificates/authority";
import { hasKubeadmTraces, undoKubeadm } from "../cluster/undo-kubeadm";
import { KUBEADM_CONFIG } from "../config/kubeadm";
import { membershipMark } from "../situation";
import { nodeStep } from "../step";

export const found = nodeStep({
  name: "found",
  title: "Make the PKI and start the first master",
  plan(node, { state, lead }) {
    if (state !== "blank" || node !== lead) return undefined;
    const isRetry = hasKubeadmTraces(node.facts);
    return { reason: isRetry ? "an earlier try did not finish" : "a new cluster", isRetry };
  },
  async run({ isRetry }, { node, shell, situation }) {
    if (isRetry) await undoKubeadm(shell);
    const { certificate = "", key = "" } = readAuthority(situation.spec) ?? {};
    await shell.run("steps/found", { CA_CERTIFICATE: certificate, CA_KEY: key, CONFIG: KUBEADM_CONFIG, MEMBERSHIP: membershipMark(node, situation) });
  },
});
