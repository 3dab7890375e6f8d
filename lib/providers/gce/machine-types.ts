import type { MachineType } from "../cloud/machine-types";
import type { Architecture } from "../cloud/options";

function family(name: string, gibPerCpu: number, sizes: readonly number[]): MachineType[] {
  return sizes.map((cpus) => ({ name: `${name}-${cpus}`, cpus, memoryMiB: cpus * gibPerCpu * 1024 }));
}

/** All take persistent disks and have whole processors. A pool's default must not change, so add only larger ones. */
export const MACHINE_TYPES: Readonly<Record<Architecture, readonly MachineType[]>> = {
  amd64: [
    ...family("e2-standard", 4, [2, 4, 8, 16, 32]),
    ...family("e2-highmem", 8, [2, 4, 8, 16]),
    ...family("n2-standard", 4, [48, 64, 80, 96, 128]),
    ...family("n2-highmem", 8, [32, 48, 64, 80, 96]),
  ],
  arm64: family("t2a-standard", 4, [1, 2, 4, 8, 16, 32, 48]),
};

export const BASTION_TYPES: Readonly<Record<Architecture, string>> = { amd64: "e2-micro", arm64: "t2a-standard-1" };

/** An Arm series ends in `a`. Nothing can be said of a token. */
export function architectureOf(machineType: string | undefined): Architecture | undefined {
  const series = /^([a-z]\d[a-z]?)-/.exec(machineType ?? "")?.[1];
  if (series === undefined) return undefined;
  return series.endsWith("a") || series === "a4x" ? "arm64" : "amd64";
}

/** Ubuntu's images run cloud-init. Google's own Debian and Rocky Linux images do not. */
export function defaultImage(architecture: Architecture): string {
  return `projects/ubuntu-os-cloud/global/images/family/ubuntu-2404-lts-${architecture}`;
}

/** From the fourth generation on, machines take only Hyperdisk. */
export function defaultDiskType(machineType: string): string {
  return /^[a-z][4-9][a-z]?-/.test(machineType) ? "hyperdisk-balanced" : "pd-balanced";
}

/** Machines with GPUs, and bare-metal ones, cannot move to another host while they run. */
export function maintenancePolicy(machineType: string): "MIGRATE" | "TERMINATE" {
  return /^[ag]\d|-metal$/.test(machineType) ? "TERMINATE" : "MIGRATE";
}
