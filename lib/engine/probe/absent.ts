import { MACHINE_ANNOTATION } from "../cluster/node-settings";
import type { Spec } from "../../spec/schema";
import type { Survey } from "./survey";

/** The minions that have joined and now cannot be reached. A run goes on without them, and says so. */
export function absentMinions(spec: Spec, { failures, cluster }: Survey): string[] {
  return [...failures].flatMap(([name, { kind }]) => {
    const hasJoined = cluster?.nodes.get(name)?.metadata.annotations?.[MACHINE_ANNOTATION] === spec.machines[name]?.id;
    const isMaster = Object.values(spec.pools).some(
      ({ roles, machines }) => roles.includes("master") && machines.includes(name),
    );
    return kind === "unreachable" && hasJoined && !isMaster ? [name] : [];
  });
}
