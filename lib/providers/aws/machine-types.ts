import type { MachineType } from "../cloud/machine-types";
import type { Architecture } from "../cloud/options";

const GIB_PER_CPU = { c: 2, m: 4, r: 8 };

function generation(suffix: string, cpuCounts: readonly number[]): MachineType[] {
  const size = (cpus: number): string => (cpus === 2 ? "large" : `${cpus === 4 ? "" : cpus / 4}xlarge`);
  return Object.entries(GIB_PER_CPU).flatMap(([family, gib]) =>
    cpuCounts.map((cpus) => ({ name: `${family}${suffix}.${size(cpus)}`, cpus, memoryMiB: cpus * gib * 1024 })),
  );
}

/** No burstable type, because etcd stalls when the credits run out. */
export const MACHINE_TYPES: Readonly<Record<Architecture, readonly MachineType[]>> = {
  amd64: generation("6i", [2, 4, 8, 16, 32, 48, 64, 96, 128]),
  arm64: generation("6g", [2, 4, 8, 16, 32, 48, 64]),
};

export const BASTION_TYPES: Readonly<Record<Architecture, string>> = { amd64: "t3.micro", arm64: "t4g.micro" };

/** As far as the name tells: a `g` after the generation means Graviton. */
export function architectureOf(machineType: string | undefined): Architecture | undefined {
  const family = /^([a-z]+\d+[a-z]*)\./.exec(machineType ?? "")?.[1];
  return family === undefined ? undefined : /^a1$|\dg/.test(family) ? "arm64" : "amd64";
}
