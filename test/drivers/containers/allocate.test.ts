import { createServer } from "node:net";
import { freeAddress, freePort, freeSubnet } from "../../../lib/drivers/containers/allocate";
import { Cidr } from "../../../lib/spec/cidr";

const ranges = (...texts: string[]) => texts.map((text) => Cidr.parse(text));

describe("freeSubnet", () => {
  test("takes the first /24 that overlaps nothing in use", () => {
    const taken = ranges("10.213.0.0/23", "10.213.2.128/25");
    expect(freeSubnet(Cidr.parse("10.213.0.0/16"), taken).toString()).toBe("10.213.3.0/24");
  });

  test("takes all of a narrower range", () => {
    expect(freeSubnet(Cidr.parse("10.213.0.64/26"), []).toString()).toBe("10.213.0.64/26");
  });

  test("refuses a range that this computer already uses", () => {
    expect(() => freeSubnet(Cidr.parse("10.213.0.0/16"), ranges("10.0.0.0/8"))).toThrow("Use another range.");
  });
});

describe("freeAddress", () => {
  const subnet = Cidr.parse("10.213.0.0/28");
  const addresses = (...hosts: number[]) => hosts.map((host) => `10.213.0.${host}`);

  test("starts masters and minions in their own parts of the subnet", () => {
    expect([freeAddress(subnet, "master", []), freeAddress(subnet, "minion", [])]).toEqual(addresses(3, 10));
  });

  test("fills a gap first", () => {
    expect(freeAddress(subnet, "minion", addresses(10, 12))).toBe("10.213.0.11");
  });

  test("gives a master no address that the balancer does not know", () => {
    expect(() => freeAddress(subnet, "master", addresses(3, 4, 5, 6, 7, 8, 9))).toThrow("no address left for a master");
  });

  test("never gives the broadcast address", () => {
    expect(() => freeAddress(subnet, "minion", addresses(10, 11, 12, 13, 14))).toThrow("no address left for a minion");
  });
});

describe("freePort", () => {
  test("gives a port that can be listened on and is not promised to another machine", async () => {
    const promised = Array.from({ length: 5000 }, (_, index) => 20_000 + 2 * index);
    const port = await freePort(promised);
    expect(promised).not.toContain(port);
    const server = createServer();
    await new Promise<void>((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", resolve));
    server.close();
  });
});
