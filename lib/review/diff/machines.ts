import { isDeepStrictEqual } from "node:util";
import type { Outline } from "../../spec/outline";
import type { Effect, Severity } from "./effect";
import { countedByRole, type NamedMachine, someNames } from "./words";

export function machinesOf({ pools }: Outline): NamedMachine[] {
  const byName = new Map<string, NamedMachine>();
  for (const { roles, machines } of Object.values(pools)) {
    for (const name of machines) byName.set(name, { name, roles: [...(byName.get(name)?.roles ?? []), ...roles] });
  }
  return [...byName.values()];
}

/** The members that Terraform keeps. It replaces one whose entry in the outline changes. */
export function stayingMachines(before: Outline, after: Outline): Set<string> {
  const names = Object.keys(before.machines);
  return new Set(names.filter((name) => isDeepStrictEqual(before.machines[name], after.machines[name])));
}

/** What Terraform does to the machines before the engine runs. */
export function machineEffects(before: Outline, after: Outline): Effect[] {
  const staying = stayingMachines(before, after);
  const [old, wanted] = [before, after].map((outline) => machinesOf(outline).filter(({ name }) => !staying.has(name)));
  const isIn = (outline: Outline, { name }: NamedMachine): boolean => Object.hasOwn(outline.machines, name);
  const groups: [Severity, string, NamedMachine[] | undefined][] = [
    ["destructive", "drains and removes", old?.filter((machine) => !isIn(after, machine))],
    ["destructive", "drains and replaces", wanted?.filter((machine) => isIn(before, machine))],
    ["change", "adds", wanted?.filter((machine) => !isIn(before, machine))],
  ];
  return groups.flatMap(([severity, verb, machines = []]) => {
    const text = `${verb} ${countedByRole(machines)}: ${someNames(machines.map(({ name }) => name))}`;
    return machines.length === 0 ? [] : [{ severity, text }];
  });
}
