import fc from "fast-check";
import { Cidr, cidrProblems } from "../../lib/spec/cidr";

const range = (min = 0, max = 32) =>
  fc.tuple(fc.ipV4(), fc.integer({ min, max })).map(([address, prefix]) => Cidr.parse(`${address}/${prefix}`));

test.each([
  "",
  "10.0.0.0",
  "10.1/16",
  "010.0.0.0/8",
  "0xa.0.0.0/8",
  "10.0.0.0/33",
  "10.0.0.0/08",
  "256.0.0.0/8",
  " 10.0.0.0/8",
  "10.0.0.0/8\n",
  "::/0",
  8,
  null,
])("%j is not a range", (text) => expect(Cidr.tryParse(text)).toBeUndefined());

test("addresses count from the start of the range", () => {
  const services = Cidr.parse("10.200.0.0/20");
  expect([1, 10, 4095].map((offset) => services.address(offset))).toEqual([
    "10.200.0.1",
    "10.200.0.10",
    "10.200.15.255",
  ]);
});

test("a range's own text is always accepted and means the same range", () => {
  fc.assert(
    fc.property(range(), (cidr) => {
      expect(cidrProblems("podCidr", cidr.toString())).toEqual([]);
      expect(Cidr.parse(cidr.toString())).toEqual(cidr);
    }),
  );
});

test("a range holds its first and last address and neither neighbour", () => {
  fc.assert(
    fc.property(range(1), (cidr) => {
      const offsets = [-1, 0, cidr.size - 1, cidr.size];
      expect(offsets.map((offset) => cidr.contains(cidr.address(offset)))).toEqual([false, true, true, false]);
    }),
  );
});

test("two ranges overlap when they agree on the shorter prefix", () => {
  fc.assert(
    fc.property(range(0, 6), range(0, 6), (a, b) => {
      const widened = (cidr) => Cidr.parse(`${cidr.address(0)}/${Math.min(a.prefix, b.prefix)}`).toString();
      expect(a.overlaps(b)).toBe(widened(a) === widened(b));
    }),
  );
});

test("subnets lie in their range and apart from each other", () => {
  fc.assert(
    fc.property(range(8, 23), fc.nat(), (cidr, pick) => {
      const index = pick % cidr.subnetCount(24);
      expect(cidr.contains(cidr.subnet(24, index).address(255))).toBe(true);
      expect(cidr.subnet(24, index).overlaps(cidr.subnet(24, index + 1))).toBe(false);
    }),
  );
});
