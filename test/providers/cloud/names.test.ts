import fc from "fast-check";
import { boundedName } from "../../../lib/providers/cloud/names";

const name = fc.stringMatching(/^[a-z][-a-z0-9]{0,70}[a-z0-9]$/, { size: "max" });

test("a name that fits is kept", () => expect(boundedName("prod-api", 8)).toBe("prod-api"));

test("names that differ only at the end stay different, valid and within the bound", () => {
  fc.assert(
    fc.property(name, fc.integer({ min: 10, max: 63 }), (start, most) => {
      const [first, second] = ["-a", "-b"].map((end) => boundedName(start + end, most));
      expect(first).not.toBe(second);
      expect(first).toMatch(/^[a-z][-a-z0-9]*[a-z0-9]$/);
      expect(first.length).toBeLessThanOrEqual(most);
    }),
    { seed: 1 },
  );
});
