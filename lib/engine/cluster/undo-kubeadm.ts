import { CRI_SOCKET, SIGNS, UNITS } from "../layout";
import type { NodeFacts } from "../probe/node";
import type { Shell } from "../transport/shell";

/** Whether kubeadm has run here, to its end or not. */
export function hasKubeadmTraces({ paths, activeUnits }: NodeFacts): boolean {
  const traces = [SIGNS.kubeletCredentials, SIGNS.pki, SIGNS.etcdData];
  return traces.some((path) => paths.includes(path)) || activeUnits.includes(UNITS.kubelet);
}

export async function undoKubeadm(shell: Shell): Promise<void> {
  await shell.run("cluster/undo-kubeadm", { CRI_SOCKET });
}
