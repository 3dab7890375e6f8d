// What a deploy asks of the clusters that are there already.
import { asStep, type Observer } from "../../engine/core/events";
import type { Spec } from "../../spec/schema";
import { listed } from "../../support/words";
import { deployedTarget } from "../shared/deployed-target";
import { areAll, isOnThisComputer, powerOf, stoppedMachines } from "../shared/drivers";
import type { Target } from "../shared/locate";
import { stateOf } from "../shared/state";
import type { SynthesizedStack } from "../shared/synthesized";

/** Those that have been founded and pass. A failed deploy can leave a spec unreadable, and the next must still run. */
async function deployedClusters(
  stack: SynthesizedStack,
  passes: (spec: Spec) => boolean | Promise<boolean>,
): Promise<Target[]> {
  const state = await stateOf(stack);
  const targets: Target[] = [];
  for (const name of state.clusters()) {
    const spec = state.spec(name);
    if (spec && state.isFounded(name) && (await passes(spec)))
      await deployedTarget(name, state, stack).then(
        (target) => targets.push(target),
        () => undefined,
      );
  }
  return targets;
}

/** Those of which no machine runs. Some alone may be broken, and about to be replaced. */
export async function stoppedClusters(stack: SynthesizedStack): Promise<Target[]> {
  if (!stack.outlines.some(({ provider }) => isOnThisComputer(provider.name))) return [];
  return deployedClusters(
    stack,
    async (spec) => isOnThisComputer(spec.provider.name) && areAll(await stoppedMachines(spec), spec),
  );
}

export function startCluster(target: Target, observe: Observer): Promise<void> {
  const { spec } = target;
  return asStep(observe, `Start ${spec.name}`, async () => {
    const [{ inSession }, { awaitStart }] = await Promise.all([
      import("../shared/in-session.js"),
      import("../../engine/operations/await-start.js"),
      (await powerOf(spec)).start(),
    ]);
    await inSession(target, { verb: "start", quiet: true }, (session) =>
      awaitStart(session, Object.keys(spec.machines)),
    );
  });
}

/** As far as the clusters answer. */
export async function whatGoes(stack: SynthesizedStack): Promise<string[]> {
  const { inSession } = await import("../shared/in-session.js");
  const { whatGoesWithCluster } = await import("../../engine/membership/losses.js");
  const lists = await Promise.all(
    (await deployedClusters(stack, ({ provider }) => provider.machines !== "simulated")).map(async (target) => {
      const volumes = await inSession(
        target,
        { verb: "check", impatient: true, quiet: true },
        whatGoesWithCluster,
      ).catch(() => []);
      return volumes.length > 0 ? [`With ${target.spec.name} go: ${listed(volumes)}.`] : [];
    }),
  );
  return lists.flat();
}
