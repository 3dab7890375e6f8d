import { type Hypervisor, hypervisorNamed, hypervisorProblems, HYPERVISORS } from "../../spec/vagrant";
import { bulleted, KubeupError } from "../../support/errors";

/** What the search needs to know of the operator's computer. */
export interface Host {
  readonly platform: string;
  readonly plugins: readonly string[];
  hasProgram(nameOrPath: string): boolean;
}

interface Needs {
  readonly platforms: readonly string[];
  /** Its control program, then other places where it may be. */
  readonly programs: readonly [string, ...string[]];
  readonly plugin?: string;
}

const NEEDS: Readonly<Record<Hypervisor, Needs>> = {
  vmware_desktop: {
    platforms: ["darwin", "linux"],
    programs: ["vmrun", "/Applications/VMware Fusion.app/Contents/Library/vmrun"],
    plugin: "vagrant-vmware-desktop",
  },
  parallels: { platforms: ["darwin"], programs: ["prlctl"], plugin: "vagrant-parallels" },
  // In WSL, Vagrant drives the VirtualBox of Windows.
  virtualbox: { platforms: ["darwin", "linux"], programs: ["VBoxManage", "VBoxManage.exe"] },
  libvirt: { platforms: ["linux"], programs: ["virsh"], plugin: "vagrant-libvirt" },
};

const PLATFORM_OF_PRODUCT: Readonly<Record<string, string[]>> = {
  vmware_fusion: ["darwin"],
  vmware_workstation: ["linux"],
};

function obstacles(name: string, { platforms: all, programs, plugin }: Needs, host: Host): string[] {
  const platforms = PLATFORM_OF_PRODUCT[name] ?? all;
  if (!platforms.includes(host.platform)) {
    return [
      `it runs only on ${platforms.map((platform) => (platform === "darwin" ? "macOS" : "Linux")).join(" and ")}`,
    ];
  }
  return [
    !programs.some((program) => host.hasProgram(program)) && `${programs[0]} is not on the PATH`,
    plugin !== undefined &&
      !host.plugins.includes(plugin) &&
      `its plugin is missing (run \`vagrant plugin install ${plugin}\`)`,
  ].filter((obstacle) => obstacle !== false);
}

/** The first hypervisor that the host has, unless the prop or else the variable fixes one. */
export function pickHypervisor(host: Host, fromProp?: string, fromVariable?: string): Hypervisor {
  const [origin, fixed] = fromProp ? ["vagrant.hypervisor", fromProp] : ["VAGRANT_DEFAULT_PROVIDER", fromVariable];
  const findings: string[] = [];
  for (const name of fixed ? [fixed] : HYPERVISORS) {
    const hypervisor = hypervisorNamed(name);
    if (!hypervisor) throw new KubeupError("input", hypervisorProblems(origin, name).join());
    const found = obstacles(name, NEEDS[hypervisor], host);
    if (found.length === 0) return hypervisor;
    findings.push(`${name}: ${found.join(", and ")}.`);
  }
  const heading = fixed
    ? `${origin} asks for a hypervisor that this computer lacks:`
    : "The vagrant provider needs a hypervisor, and this computer has none:";
  throw new KubeupError("tool", bulleted(heading, findings));
}
