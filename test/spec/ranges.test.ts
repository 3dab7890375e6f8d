import fc from "fast-check";
import { Cidr } from "../../lib/spec/cidr";
import { podCapacityProblems, rangeProblems } from "../../lib/spec/ranges";

const nothingPending = () => false;

test("well-formed ranges get one problem for each pair that overlaps", () => {
  const range = fc
    .tuple(fc.nat(63), fc.integer({ min: 12, max: 16 }))
    .map(([octet, prefix]) => Cidr.parse(`10.${octet}.0.0/${prefix}`));
  fc.assert(
    fc.property(range, range, range, (nodes, pods, services) => {
      const ranges = { nodeCidr: `${nodes}`, podCidr: `${pods}`, serviceCidr: `${services}` };
      const overlaps = [nodes.overlaps(pods), nodes.overlaps(services), pods.overlaps(services)].filter(Boolean);
      expect(rangeProblems(ranges, nothingPending)).toHaveLength(overlaps.length);
    }),
  );
});

test("any other value is reported by its prop's name", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (podCidr) => {
      const ranges = { podCidr: podCidr as string, serviceCidr: "10.96.0.0/12" };
      expect(rangeProblems(ranges, nothingPending)).toEqual([expect.stringMatching(/^podCidr /)]);
    }),
  );
});

test("the prefix suggested for a full pod range is the narrowest that fits", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 5000 }), (nodes) => {
      const prefix = Number(/Use a \/(\d+)/.exec(podCapacityProblems("10.0.0.0/24", nodes)[0])?.[1]);
      expect(podCapacityProblems(`10.0.0.0/${prefix}`, nodes)).toEqual([]);
      expect(podCapacityProblems(`10.0.0.0/${prefix + 1}`, nodes)).toHaveLength(1);
    }),
  );
});
