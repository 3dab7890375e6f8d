import { pickHypervisor } from "../../../lib/drivers/vagrant/hypervisors";

const TOOLS = [
  "vmrun",
  "prlctl",
  "VBoxManage",
  "virsh",
  "vagrant-vmware-desktop",
  "vagrant-parallels",
  "vagrant-libvirt",
];

const host = (platform: string, tools: string[]) => ({
  platform,
  plugins: tools,
  hasProgram: (name) => tools.includes(name),
});

const VMWARE = ["vmware_desktop", "vmrun", "vagrant-vmware-desktop"];
const VIRTUALBOX = ["virtualbox", "VBoxManage"];

test.each([
  ["darwin", [VMWARE, ["parallels", "prlctl", "vagrant-parallels"], VIRTUALBOX]],
  ["linux", [VMWARE, VIRTUALBOX, ["libvirt", "virsh", "vagrant-libvirt"]]],
  ["freebsd", []],
])("on %s every combination of tools gives the first hypervisor that is complete", (platform, order) => {
  for (let bits = 0; bits < 2 ** TOOLS.length; bits++) {
    const tools = TOOLS.filter((_, index) => bits & (1 << index));
    const [expected] = order.find(([, ...needs]) => needs.every((need) => tools.includes(need))) ?? [];
    const pick = () => pickHypervisor(host(platform, tools));
    if (expected) expect(pick()).toBe(expected);
    else expect(pick).toThrow("this computer has none");
  }
});

test("with none, it says what each one lacks", () => {
  expect(() => pickHypervisor(host("linux", ["virsh", "vagrant-vmware-desktop"]))).toThrow(
    [
      "  - vmware_desktop: vmrun is not on the PATH.",
      "  - parallels: it runs only on macOS.",
      "  - virtualbox: VBoxManage is not on the PATH.",
      "  - libvirt: its plugin is missing (run `vagrant plugin install vagrant-libvirt`).",
    ].join("\n"),
  );
});

test("the prop goes before VAGRANT_DEFAULT_PROVIDER, and that before the order", () => {
  expect(pickHypervisor(host("linux", TOOLS), "libvirt", "virtualbox")).toBe("libvirt");
  expect(pickHypervisor(host("linux", TOOLS), undefined, "virtualbox")).toBe("virtualbox");
});

test("a fixed hypervisor that is missing is not replaced by another", () => {
  expect(() => pickHypervisor(host("linux", ["VBoxManage"]), undefined, "libvirt")).toThrow(
    /VAGRANT_DEFAULT_PROVIDER asks for .*\n {2}- libvirt: virsh is not on the PATH, and its plugin/,
  );
});

test("VMware's older names each hold on their own platform", () => {
  expect(pickHypervisor(host("darwin", TOOLS), "vmware_fusion")).toBe("vmware_desktop");
  expect(pickHypervisor(host("linux", TOOLS), "vmware_workstation")).toBe("vmware_desktop");
  expect(() => pickHypervisor(host("linux", TOOLS), "vmware_fusion")).toThrow("only on macOS");
});

test("Fusion is found in its application, and VirtualBox from WSL", () => {
  const fusion = ["/Applications/VMware Fusion.app/Contents/Library/vmrun", "vagrant-vmware-desktop"];
  expect(pickHypervisor(host("darwin", fusion))).toBe("vmware_desktop");
  expect(pickHypervisor(host("linux", ["VBoxManage.exe"]))).toBe("virtualbox");
});

test("an unknown name is refused", () => {
  expect(() => pickHypervisor(host("linux", TOOLS), undefined, "docker")).toThrow('"docker" is not a known hypervisor');
});
