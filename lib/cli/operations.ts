// The engine's work as Terraform's hooks and the verbs both ask for it.
import { converge } from "../engine/converge";
import { removeLostNode } from "../engine/remove-lost-node";
import { STEPS } from "../engine/plan";
import { removeNode } from "../engine/remove-node";
import { resetNode } from "../engine/reset-node";
import { Session, type SessionOptions } from "../engine/session";
import type { BundleFolder } from "../engine/software/source";
import { awaitServingCertificates } from "../engine/steps/await-serving-certificates";
import { releaseCloud } from "../engine/teardown/release-cloud";
import { isOffline } from "../setup/offline";
import { ensureOfflineBundle } from "../setup/offline-bundle";
import { readBundle } from "../spec/bundle";
import { hasOwnSource } from "../spec/software";
import { lostMachines } from "../spec/lost";
import { KubeupError } from "../support/errors";
import { resolveUserPath } from "../support/paths";
import type { Target } from "./locate";
import { type OutputOptions, progressObserver } from "./output/output";

export type RunSettings = OutputOptions & Omit<SessionOptions, keyof Target | "observer">;

export function inSession<T>(
  target: Target,
  settings: RunSettings,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  if (target.spec.provider.machines === "simulated") {
    throw new KubeupError(
      "input",
      `${target.spec.name} is on the ${target.spec.provider.name} provider, so it has no machines to reach.`,
    );
  }
  return Session.run({ ...settings, ...target, observer: progressObserver(settings) }, work);
}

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

function underTerraform(
  target: Target,
  verb: string,
  work: (session: Session) => Promise<unknown>,
  impatient = false,
): Promise<void> {
  const settings = { verb, impatient, terraformPid: process.ppid, verbose: Boolean(process.env.KUBEUP_VERBOSE) };
  return inSession(target, settings, async (session) => void (await work(session)));
}

/**
 * The volumes, the workloads and the smoke test are left to `applyCluster`, since a failure while founding has Terraform
 * grant the permission to found once more.
 */
const AFTER_FOUNDING = STEPS.slice(STEPS.indexOf(awaitServingCertificates));

export function foundCluster(target: Target): Promise<void> {
  return underTerraform(target, "found", async (session) =>
    converge(session, { bundle: await bundleFor(session), mayFound: true, skip: AFTER_FOUNDING }),
  );
}

export function applyCluster(target: Target): Promise<void> {
  return underTerraform(target, "apply", async (session) => converge(session, { bundle: await bundleFor(session) }));
}

export function releaseCloudResources(target: Target): Promise<void> {
  // No machine is still booting by now, so one that does not answer is not waited for.
  return underTerraform(target, "release", releaseCloud, true);
}

/** A destroy does not pass over a machine that it cannot reset unless it is told to, or Kubernetes would run on there. */
export function resetMachine(target: Target, name: string): Promise<void> {
  return underTerraform(target, "reset", async (session) => {
    if (process.env.KUBEUP_SKIP_RESET?.split(",").includes(name)) return session.notice(`${name} was not reset.`);
    await resetNode(session, session.node(name)).catch((error) => {
      if (!(error instanceof KubeupError)) throw error;
      throw new KubeupError(
        error.kind,
        `${error.message}\nTo leave it as it is, destroy with KUBEUP_SKIP_RESET=${name}.`,
      );
    });
  });
}

/** @param isReplaced whether a machine of that name joins again */
export function removeMember(target: Target, name: string, isReplaced: boolean): Promise<void> {
  const isLost = lostMachines().includes(name);
  const remove = async (session: Session): Promise<void> => {
    await (isLost ? removeLostNode : removeNode)(session, name);
    if (session.spec.provider.machines !== "existing") return;
    await resetNode(session, session.node(name), isReplaced).catch((error) => {
      // A machine that is dead, or was reinstalled and has a new host key, must not block its own removal.
      if (!(error instanceof KubeupError) || error.kind === "failed") throw error;
      session.notice(
        `${error.message}\n${name} has left the cluster but was NOT reset. Reinstall it before it is used again.`,
      );
    });
  };
  return underTerraform(target, "remove", remove, isLost);
}
