import { rmSync } from "node:fs";
import { claimSubnet, pickSubnet, surroundings } from "../../../lib/drivers/vagrant/subnet";
import { Cidr } from "../../../lib/spec/cidr";
import { scratchFolder } from "../../helpers/scratch";

const ranges = (...texts: string[]) => texts.map(Cidr.parse);
const pick = (nodeCidr, hypervisor, around = {}, settings = {}) =>
  pickSubnet(Cidr.parse(nodeCidr), hypervisor, settings, { taken: [], hostOnly: [], ...around }).toString();

test("a cluster takes the first /24 that nothing on the computer uses", () => {
  const around = { taken: ranges("192.168.57.0/24"), hostOnly: ranges("192.168.56.0/24") };
  expect(pick("192.168.56.0/21", "virtualbox", around)).toBe("192.168.58.0/24");
});

test("a host-only interface that was left behind is used again when there is no other choice", () => {
  expect(pick("192.168.56.0/24", "virtualbox", { hostOnly: ranges("192.168.56.0/24") })).toBe("192.168.56.0/24");
});

test("a range that is in use is refused", () => {
  expect(() => pick("10.1.0.0/24", "libvirt", { taken: ranges("10.0.0.0/8") })).toThrow("10.1.0.0/24 is in use");
});

test("a fixed address picks its /24", () => {
  expect(pick("10.1.0.0/16", "libvirt", {}, { masterIp: "10.1.7.2" })).toBe("10.1.7.0/24");
});

test("VirtualBox with 192.168.5.0/24 is told the allowed range", () => {
  expect(() => pick("192.168.5.0/24", "virtualbox")).toThrow(
    /only in 192\.168\.56\.0\/21.*"\* 192\.168\.5\.0\/24" to \/etc\/vbox\/networks\.conf/,
  );
});

test("VirtualBox's networks.conf replaces its default range", () => {
  const around = { virtualBoxConfig: "# * 192.168.56.0/21\n* 2001::/64 10.1.4.0/22\r\n" };
  expect(pick("10.1.0.0/16", "virtualbox", around)).toBe("10.1.4.0/24");
  expect(() => pick("192.168.56.0/24", "virtualbox", around)).toThrow("only in 10.1.4.0/22");
});

test("Parallels keeps address 2 for the host", () => {
  expect(() => pick("10.1.0.0/24", "parallels", {}, { masterIp: "10.1.0.2" })).toThrow("Use 10.1.0.3 or higher");
});

test("a cluster's claim on its subnet ends with its folder", () => {
  jest.replaceProperty(process, "env", { ...process.env, XDG_CACHE_HOME: scratchFolder() });
  const folder = scratchFolder();
  claimSubnet(Cidr.parse("198.51.100.0/24"), folder);
  expect(surroundings().taken.map(String)).toContain("198.51.100.0/24");
  rmSync(folder, { recursive: true });
  expect(surroundings().taken.map(String)).not.toContain("198.51.100.0/24");
});
