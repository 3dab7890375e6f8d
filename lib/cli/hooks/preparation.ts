import type { ClusterIdentity, Preparation } from "../../drivers/driver";
import { declaredClusters } from "../../review/declared";
import { offlineByVariable } from "../../setup/offline";
import { filesOf } from "../../spec/bundle";
import { runtimeLayout } from "../../spec/runtime";
import type { Spec } from "../../spec/schema";
import { hasOwnSource } from "../../spec/software";
import { sha256 } from "../../support/digest";
import { KubeupError } from "../../support/errors";
import { bundleOf } from "../shared/bundle-for";
import { imageSettings, imageSpec } from "../shared/image-spec";

/** Raised when a prepared volume would hold something else for the same settings. */
const RECIPE = 1;

async function plan(declared: Spec, isOffline: boolean): Promise<Preparation | undefined> {
  const settings = imageSettings(declared);
  if (Object.values(runtimeLayout(settings)).some(Boolean)) return undefined;
  const bundle = await bundleOf(settings, !hasOwnSource(settings) && (offlineByVariable() ?? isOffline), console.log);
  const { kubernetesVersion, software: { versions, checksums, mirror } = {}, registries } = settings;
  const content = bundle ? filesOf(bundle) : [versions, checksums, mirror?.url];
  const pulledFrom = [registries?.clusterImages, ...(registries?.mirrors ?? [])].flatMap((server) => server?.url ?? []);
  return {
    key: `${kubernetesVersion}-${sha256(JSON.stringify([RECIPE, content, pulledFrom])).slice(0, 12)}`,
    async run(login): Promise<void> {
      const { underTerraform } = await import("../shared/in-session.js");
      const { prepareMachine } = await import("../../engine/prepare.js");
      const target = { spec: imageSpec(declared, settings, login), hostKeys: {} };
      await underTerraform(target, { verb: "prepare" }, (session) => {
        session.notice(`Preparing Kubernetes ${kubernetesVersion} for all nodes on this computer. This happens once.`);
        return prepareMachine(session, { bundle: () => Promise.resolve(bundle), clouds: [] });
      });
    },
  };
}

/** For a hook, in its stack's folder. A node image of the user's own is taken as it is. */
export async function preparationFor(
  { cluster }: ClusterIdentity,
  isOffline: boolean,
): Promise<Preparation | undefined> {
  const declared = declaredClusters(process.cwd()).find(({ spec }) => spec.name === cluster);
  if (!declared || process.env.KUBEUP_NODE_IMAGE) return undefined;
  // A token is no fault here, and the engine reports any that is.
  return plan(declared.spec, isOffline).catch((error: unknown) => {
    if (error instanceof KubeupError) return undefined;
    throw error;
  });
}
