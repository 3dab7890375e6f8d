import fc from "fast-check";
import { clusterOf, logicalId } from "../../lib/spec/addresses";
import { DNS_LABEL, machineNameProblems, machineName, nameProblems } from "../../lib/spec/names";

const name = fc.stringMatching(/^[a-z]([-a-z0-9]{0,40}[a-z0-9])?$/, { size: "medium" });

test.each(["", "1st", "-a", "a-", "A", "a_b", "a.b", "é", "a\n", "a".repeat(64), 7])("%j is not a name", (text) => {
  expect(nameProblems(text)).toHaveLength(1);
});

test("the name that a message suggests is valid", () => {
  fc.assert(
    fc.property(fc.string({ size: "medium" }), (text) => {
      const suggestion = /Set name: "([^"]*)"\.$/.exec(nameProblems(`_${text}`)[0])?.[1];
      expect(nameProblems(suggestion)).toEqual([]);
    }),
  );
});

test("a machine name is either a hostname or refused", () => {
  fc.assert(
    fc.property(name, name, fc.integer({ min: 1, max: 5000 }), (cluster, pool, number) => {
      const machine = machineName(cluster, pool, number);
      expect(machineNameProblems(machine).length === 0).toBe(DNS_LABEL.test(machine));
    }),
  );
});

test("no two machines of a cluster share a name, even in pools like a and a-1", () => {
  const machine = fc.tuple(fc.stringMatching(/^a(-1|1){0,2}$/), fc.constantFrom(1, 11));
  fc.assert(
    fc.property(machine, machine, (a, b) => {
      expect(machineName("prod", ...a) === machineName("prod", ...b)).toBe(a.join() === b.join());
    }),
  );
});

test("a Terraform name tells its cluster, for its own piece only", () => {
  fc.assert(
    fc.property(name, (cluster) => {
      expect(clusterOf(logicalId(cluster, "machine_up"), "machine_up")).toBe(cluster);
      expect(clusterOf(logicalId(cluster, "machine_up"), "up")).toBeUndefined();
    }),
  );
});
