import type { ClusterIdentity } from "../../drivers/driver";
import type { Spec } from "../../spec/schema";
import { KubeupError } from "../../support/errors";
import { readIfPresent, writePrivateFile } from "../../support/files";
import { clusterPath } from "../../support/paths";
import { pullState } from "../state";
import { readStack } from "../synthesized";
import { withCurrentKeys } from "./current-keys";
import { type TerraformRun, terraformRun } from "./terraform-run";

function markPath({ cluster, uid }: ClusterIdentity): string {
  return clusterPath(cluster, "teardowns", uid);
}

/** If it fails, Terraform keeps this resource and all that it depends on, so the next destroy tries again. */
async function releaseCloud({ cluster }: ClusterIdentity): Promise<void> {
  const state = await pullState({ mustExist: true });
  const document = state.piece(cluster, "spec")?.input as Spec | undefined;
  if (!document?.usesCloud || document.provider.machines === "simulated") return;
  if (process.env.KUBEUP_SKIP_RELEASE?.split(",").includes(cluster)) {
    return console.log(`The load balancers and disks of ${cluster} were NOT released. Delete them in the cloud.`);
  }
  const [{ checkedSpec }, operations] = await Promise.all([import("../../spec/rules.js"), import("../operations.js")]);
  try {
    const spec = withCurrentKeys(
      checkedSpec(document, "The spec in the state"),
      readStack(process.cwd()).logins[cluster],
    );
    await operations.releaseCloudResources({ spec, hostKeys: state.hostKeys(cluster) });
  } catch (error) {
    if (!(error instanceof KubeupError)) throw error;
    throw new KubeupError(
      error.kind,
      `${error.message}\nThe machines stay until the cluster has released its load balancers and disks. Fix the ` +
        `cause and destroy again, or destroy with KUBEUP_SKIP_RELEASE=${cluster} and delete those in the cloud yourself.`,
    );
  }
}

/** The mark names the Terraform run, so that one left by a failed destroy means nothing to a later deploy. */
export async function markTeardown(identity: ClusterIdentity): Promise<void> {
  await releaseCloud(identity);
  writePrivateFile(markPath(identity), (await terraformRun()).id);
  const { forgetKubeconfig } = await import("../../engine/kubeconfig.js");
  forgetKubeconfig(identity.cluster, identity.uid);
}

export function isMarkedBy(run: TerraformRun, identity: ClusterIdentity): boolean {
  return readIfPresent(markPath(identity)) === run.id;
}
