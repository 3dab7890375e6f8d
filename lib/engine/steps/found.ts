import { hasExternalEtcd } from "../../spec/outline";
import { readAuthority } from "../certificates/authority";
import { hasKubeadmTraces, undoKubeadm } from "../cluster/undo-kubeadm";
import { prepareWatch } from "../components/check";
import { KUBEADM_CONFIG } from "../config/kubeadm";
import { membershipMark, type Situation } from "../situation";
import { nodeStep } from "../step";
import type { Shell } from "../transport/shell";

/** Runs `kubeadm init` on the lead. In a restore, the keys and etcd's data are there already. */
export async function initialise(
  shell: Shell,
  situation: Situation,
  { isRestore }: { isRestore: boolean },
): Promise<void> {
  const authority = isRestore ? undefined : readAuthority(situation.spec);
  await shell.run("steps/found", {
    ...(await prepareWatch(shell, situation.lead, situation)),
    CONFIG: KUBEADM_CONFIG,
    MEMBERSHIP: membershipMark(situation.lead, situation),
    IS_RESTORE: isRestore,
    CA_CERTIFICATE: authority?.certificate ?? "",
    CA_KEY: authority?.key ?? "",
  });
}

export const found = nodeStep({
  name: "found",
  title: "Make the PKI and start the first master",
  plan(node, { spec, state, lead }) {
    if (state !== "blank" || node !== lead) return undefined;
    // The step `found-etcd` clears the machine before it puts the first keys there.
    const isRetry = hasKubeadmTraces(node.facts) && !hasExternalEtcd(spec);
    return { reason: isRetry ? "an earlier try did not finish" : "a new cluster", isRetry };
  },
  async run({ isRetry }, { shell, situation }) {
    if (isRetry) await undoKubeadm(shell);
    await initialise(shell, situation, { isRestore: false });
  },
});
