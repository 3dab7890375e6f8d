import type { Outline } from "../../spec/outline";
import { storageDepartures } from "../../spec/volumes";
import type { State } from "../state";
import { readStack } from "../synthesized";
import { deployedTarget } from "./deployed-target";

/**
 * Why the storage machines that an edit takes away must stay. It is the one check of a plan that contacts machines, and
 * only when some would go.
 * @param only the machine to answer for
 */
export async function storageProblems(wanted: Outline, state: State, only?: string): Promise<string[]> {
  const deployed = state.spec(wanted.name);
  const departures = (deployed ? storageDepartures(deployed, wanted) : []).filter(
    ({ name }) => name === (only ?? name),
  );
  if (departures.length === 0 || !state.isFounded(wanted.name)) return [];
  const target = await deployedTarget(wanted.name, state, readStack(process.cwd()));
  if (target.spec.provider.machines === "simulated") return [];
  const { Session } = await import("../../engine/session.js");
  const { departureProblems } = await import("../../engine/storage/departures.js");
  return Session.run({ ...target, verb: "check-storage", impatient: true, observer: () => undefined }, (session) =>
    departureProblems(session, departures),
  );
}
