import { ZoneSpread } from "../../lib/providers/cloud/zones";
import { problemsOf, specOf, stackWith } from "../helpers/stacks";

const withWeb = (web) => stackWith({ minions: { web } });

test("a pool skips the machines that it is to do without, and keeps its count", () => {
  const { machines } = specOf(withWeb({ count: 3, without: ["prod-web-2", "prod-web-9"] })).pools.web;
  expect(machines).toEqual(["prod-web-1", "prod-web-3", "prod-web-4"]);
});

test("the machines that stay keep their zones", () => {
  const zonesOf = (machineNames) => new ZoneSpread().place({ role: "minion", machineNames }, ["a", "b", "c"]);
  expect([...zonesOf(["prod-web-1", "prod-web-3"]).values()]).toEqual(["a", "c"]);
});

test("a name from another pool is refused", () => {
  expect(problemsOf(withWeb({ without: ["web-2"] }))).toEqual([
    expect.stringContaining('Use a name like "prod-web-2"'),
  ]);
});
