import type { ClusterIdentity } from "../../drivers/driver";
import { readIfPresent, writePrivateFile } from "../../support/files";
import { clusterPath } from "../../support/paths";
import { type TerraformRun, terraformRun } from "./terraform-run";

function markPath({ cluster, uid }: ClusterIdentity): string {
  return clusterPath(cluster, "teardowns", uid);
}

/** The mark names the Terraform run, so that one left by a failed destroy means nothing to a later deploy. */
export async function markTeardown(identity: ClusterIdentity): Promise<void> {
  writePrivateFile(markPath(identity), (await terraformRun()).id);
  const { forgetKubeconfig } = await import("../../engine/kubeconfig.js");
  forgetKubeconfig(identity.cluster, identity.uid);
}

export function isMarkedBy(run: TerraformRun, identity: ClusterIdentity): boolean {
  return readIfPresent(markPath(identity)) === run.id;
}
