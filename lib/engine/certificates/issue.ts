import { KUBEADM_CONFIG } from "../config/kubeadm";
import type { Shell } from "../transport/shell";

export interface User {
  readonly name: string;
  readonly groups: readonly string[];
  readonly seconds: number;
}

/** A kubeconfig for use on a node, with a new key and a certificate from the cluster's CA. */
export function issueKubeconfig(master: Shell, { name, groups, seconds }: User): Promise<string> {
  // kubeadm reads each --org as a line of CSV.
  const ORGANIZATIONS = groups.map((group) => `"${group.replaceAll('"', '""')}"`);
  return master.run(
    "certificates/issue",
    { CONFIG: KUBEADM_CONFIG, CLIENT: name, ORGANIZATIONS, VALID_SECONDS: seconds },
    { answers: true },
  );
}
