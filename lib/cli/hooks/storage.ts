import type { Outline } from "../../spec/outline";
import { storageDepartures } from "../../spec/volumes";
import type { State } from "../state";
import { readStack } from "../synthesized";
import { withCurrentKeys } from "./current-keys";

/**
 * Why the storage machines that an edit takes away must stay. It is the one check of a plan that contacts machines, and
 * only when some would go.
 * @param only the machine to answer for
 */
export async function storageProblems(wanted: Outline, state: State, only?: string): Promise<string[]> {
  const deployed = state.piece(wanted.name, "spec")?.input as Outline | undefined;
  const departures = (deployed ? storageDepartures(deployed, wanted) : []).filter(
    ({ name }) => name === (only ?? name),
  );
  if (departures.length === 0 || !state.isFounded(wanted.name)) return [];
  const [{ checkedSpec }, { Session }, { departureProblems }] = await Promise.all([
    import("../../spec/rules.js"),
    import("../../engine/session.js"),
    import("../../engine/storage/departures.js"),
  ]);
  const spec = withCurrentKeys(
    checkedSpec(deployed, "The spec in the state"),
    readStack(process.cwd()).logins[wanted.name],
  );
  if (spec.provider.machines === "simulated") return [];
  const target = { spec, hostKeys: state.hostKeys(spec.name) };
  return Session.run({ ...target, verb: "check-storage", impatient: true, observer: () => undefined }, (session) =>
    departureProblems(session, departures),
  );
}
