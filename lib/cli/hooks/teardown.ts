import type { ClusterIdentity } from "../../drivers/driver";
import { KubeupError } from "../../support/errors";
import { readIfPresent, writePrivateFile } from "../../support/files";
import { clusterPath } from "../../support/paths";
import { pullState } from "../state";
import { readStack } from "../synthesized";
import { deployedTarget } from "./deployed-target";
import { type TerraformRun, terraformRun } from "./terraform-run";

function markPath({ cluster, uid }: ClusterIdentity): string {
  return clusterPath(cluster, "teardowns", uid);
}

/** If it fails, Terraform keeps this resource and all that it depends on, so the next destroy tries again. */
async function releaseCloudResources({ cluster }: ClusterIdentity): Promise<void> {
  const state = await pullState({ mustExist: true });
  const document = state.spec(cluster);
  if (!document?.usesCloud || document.provider.machines === "simulated") return;
  if (process.env.KUBEUP_SKIP_RELEASE?.split(",").includes(cluster)) {
    return console.log(`The load balancers and disks of ${cluster} were NOT released. Delete them in the cloud.`);
  }
  const { underTerraform } = await import("../in-session.js");
  const { releaseCloud } = await import("../../engine/teardown/release-cloud.js");
  try {
    const target = await deployedTarget(cluster, state, readStack(process.cwd()));
    // No machine is still booting by now, so one that does not answer is not waited for.
    await underTerraform(target, { verb: "release", impatient: true }, releaseCloud);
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
  await releaseCloudResources(identity);
  writePrivateFile(markPath(identity), (await terraformRun()).id);
  const { forgetKubeconfig } = await import("../../engine/kubeconfig.js");
  forgetKubeconfig(identity.cluster, identity.uid);
}

export function isMarkedBy(run: TerraformRun, identity: ClusterIdentity): boolean {
  return readIfPresent(markPath(identity)) === run.id;
}
