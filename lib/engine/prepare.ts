import { bulleted, KubeupError } from "../support/errors";
import { assess } from "./assess";
import type { Step } from "./cluster/step";
import { survey } from "./cluster/survey";
import { readGiven, type Surroundings } from "./converge";
import { verifyBundle } from "./inputs/verify-bundle";
import { imageProblems } from "./membership/fitness";
import { ownershipProblem } from "./membership/ownership";
import { runtimeProblems } from "./node/runtime/checks";
import { softwareProblems } from "./node/software/checks";
import { installPackages } from "./node/software/install-packages";
import { installPrograms } from "./node/software/install-programs";
import { loadImages } from "./node/software/load-images";
import { storeImages } from "./node/store-images";
import { runTasks } from "./run";
import type { Session } from "./ssh/session";

/**
 * Installs on the session's one machine what every node needs, and nothing that belongs to a cluster. A deploy's probe
 * then finds that in place on each copy of the machine.
 */
export async function prepareMachine(session: Session, surroundings: Surroundings): Promise<void> {
  const { spec } = session;
  const found = await survey(session, { holdsLock: true, machinesOnly: true });
  for (const failure of found.failures.values()) throw failure;
  const given = await readGiven(session, found, surroundings);
  const problems = [
    ...found.nodes.flatMap((node) => ownershipProblem(node, spec) ?? imageProblems(node, spec, given.bundle)),
    ...softwareProblems(spec, found.nodes, given.bundle),
    ...(await runtimeProblems(session, found.nodes, given.bundle)),
  ];
  if (problems.length > 0)
    throw new KubeupError("refused", bulleted("Cannot prepare the machine. Nothing was changed.", problems));
  if (given.bundle) await verifyBundle(given.bundle);

  const situation = assess(spec, found, given);
  const perform = (...steps: Step[]): Promise<void> =>
    runTasks(
      session,
      situation,
      steps.flatMap((step) => step.plan(situation, [])),
    );
  await perform(installPackages, installPrograms);
  await session.timed("store-images", "Store the images", () =>
    storeImages(session.shell(situation.lead, "store-images"), situation, () => perform(loadImages)),
  );
}
