import type { Session } from "../engine/session";
import type { BundleFolder } from "../engine/software/source";
import { isOffline } from "../setup/offline";
import { ensureOfflineBundle } from "../setup/offline-bundle";
import { readBundle } from "../spec/bundle";
import { hasOwnSource } from "../spec/software";
import { KubeupError } from "../support/errors";
import { resolveUserPath } from "../support/paths";

/** The bundle that nodes install from. None means upstream, or its mirror. */
export async function bundleFor(session: Session): Promise<BundleFolder | undefined> {
  const { kubernetesVersion, software } = session.spec;
  const given = process.env.KUBEUP_BUNDLE || software?.bundle;
  if (!given && (hasOwnSource(session.spec) || !isOffline())) return undefined;
  const directory = given
    ? resolveUserPath(given)
    : await ensureOfflineBundle(kubernetesVersion, (line) => session.notice(line));
  const bundle = readBundle(directory);
  if (bundle.kubernetesVersion === kubernetesVersion) return { ...bundle, directory };
  throw new KubeupError(
    "input",
    `The bundle ${directory} holds Kubernetes ${bundle.kubernetesVersion}, and the cluster needs ${kubernetesVersion}.`,
  );
}
