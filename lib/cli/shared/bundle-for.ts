import type { Survey } from "../../engine/cluster/survey";
import type { Surroundings } from "../../engine/converge";
import type { BundleFolder } from "../../engine/inputs/bundle";
import type { Session } from "../../engine/ssh/session";
import { cloudHalves } from "../../providers/registry";
import { isOffline, offlineByVariable } from "../../setup/offline";
import { ensureOfflineBundle } from "../../setup/offline-bundle";
import type { Say } from "../../setup/say";
import { OFFLINE_PLUGINS, readBundle } from "../../spec/bundle";
import type { Spec } from "../../spec/schema";
import { hasOwnSource } from "../../spec/software";
import { KubeupError } from "../../support/errors";
import { resolveUserPath } from "../../support/paths";

/** A founded cluster's own masters say so, and not this computer, which may just have lost its network. */
export function takesOfflineBundle(spec: Spec, { nodes }: Pick<Survey, "nodes">): boolean {
  const member = nodes.find(({ facts }) => facts.membership && facts.programs["cni-plugins"]);
  // It suits no cloud's image.
  const byDefault = member ? member.facts.programs["cni-plugins"] === OFFLINE_PLUGINS : !spec.cloud && isOffline();
  return !hasOwnSource(spec) && (offlineByVariable() ?? byDefault);
}

/** The bundle that nodes install from. None means upstream, or its mirror. */
export async function bundleOf(
  { kubernetesVersion, software }: Pick<Spec, "kubernetesVersion" | "software">,
  isOfflineBundle: boolean,
  say: Say,
): Promise<BundleFolder | undefined> {
  const given = process.env.KUBEUP_BUNDLE || software?.bundle;
  if (!given && !isOfflineBundle) return undefined;
  const directory = given ? resolveUserPath(given) : await ensureOfflineBundle(kubernetesVersion, say);
  const bundle = readBundle(directory);
  if (bundle.kubernetesVersion === kubernetesVersion) return { ...bundle, directory };
  throw new KubeupError(
    "input",
    `The bundle ${directory} holds Kubernetes ${bundle.kubernetesVersion}, and the cluster needs ${kubernetesVersion}.`,
  );
}

export function surroundingsOf(session: Session): Surroundings {
  const { spec } = session;
  return {
    bundle: (survey) => bundleOf(spec, takesOfflineBundle(spec, survey), (line) => session.notice(line)),
    clouds: cloudHalves(),
  };
}
