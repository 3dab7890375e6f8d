import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Shell } from "../ssh/shell";

export interface User {
  readonly name: string;
  readonly groups: readonly string[];
  /** As Go writes a duration, such as `3600s`. */
  readonly validity: string;
}

const printKubeconfig = script(__dirname, "issue", { CLIENT: "text", ORGANIZATIONS: "list", VALIDITY: "text" }, TEXT);

/** A kubeconfig for use on a node, with a new key and a certificate from the cluster's CA. */
export function issueKubeconfig(master: Shell, { name, groups, validity }: User): Promise<string> {
  // kubeadm reads each --org as a line of CSV.
  const ORGANIZATIONS = groups.map((group) => `"${group.replaceAll('"', '""')}"`);
  return printKubeconfig(master, { CLIENT: name, ORGANIZATIONS, VALIDITY: validity });
}
