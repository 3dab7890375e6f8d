import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { DrivenMachine } from "../../spec/driven";
import type { VagrantShare } from "../../spec/vagrant";
import { readIfPresent } from "../../support/files";
import type { EngineName } from "./engine";

/** Podman asks for high limits by default, and fails where even root may not raise them. */
export function limitFlags(
  limits: string = readIfPresent("/proc/self/limits") ?? "",
  pidMax: number = Number(readIfPresent("/proc/sys/kernel/pid_max") ?? Infinity),
): string[] {
  const hard = (title: string): number =>
    Number(new RegExp(`^Max ${title} +\\S+ +(\\d+)`, "m").exec(limits)?.[1] ?? Infinity);
  // Podman first lowers its own process limit to the kernel's highest pid.
  return Object.entries({ nofile: hard("open files"), nproc: Math.min(hard("processes"), pidMax) })
    .filter(([, value]) => Number.isFinite(value))
    .map(([limit, value]) => `--ulimit=${limit}=${value}:${value}`);
}

/** With no systemd to place them, containers would escape the memory limit of whoever started them. */
function cgroupFlags(): string[] {
  const own = /^\d+:memory:(\/.+)$/m.exec(readIfPresent("/proc/self/cgroup") ?? "")?.[1];
  return own === undefined || existsSync("/run/systemd/system") ? [] : [`--cgroup-parent=${own}`];
}

export function commonFlags(engine: EngineName): string[] {
  const forPodman = ["--systemd=false", "--http-proxy=false", ...limitFlags(), ...cgroupFlags()];
  return ["--detach", "--pull=never", "--restart=unless-stopped", ...(engine === "podman" ? forPodman : [])];
}

export function nodeFlags(machine: Pick<DrivenMachine, "name" | "cpus" | "memoryMiB">): string[] {
  return [
    "--privileged",
    "--cgroupns=private",
    "--pids-limit=-1",
    `--hostname=${machine.name}`,
    ...["/run", "/tmp"].map((path) => `--tmpfs=${path}:exec`),
    // An overlay cannot be stacked on the container's own, and etcd wants a real file system.
    "--volume=/var/lib",
    ...(machine.cpus ? [`--cpus=${Math.min(machine.cpus, availableParallelism())}`] : []),
    ...(machine.memoryMiB ? [`--memory=${machine.memoryMiB}m`] : []),
  ];
}

/** A machine that takes over an address keeps its hardware address too, or its neighbours would call the old one for a minute. */
export function addressFlags(address: string): string[] {
  const octets = address.split(".").map((octet) => Number(octet).toString(16).padStart(2, "0"));
  return [`--ip=${address}`, `--mac-address=${["02", "6b", ...octets].join(":")}`];
}

/** On these the kubelet looks up its file system's device, which may be a mapped one. */
export function storageFlags(kinds: readonly string[]): string[] {
  return kinds.some((kind) => ["btrfs", "zfs", "devicemapper", "xfs"].includes(kind))
    ? ["--volume=/dev/mapper:/dev/mapper"]
    : [];
}

/** The engines read it as a line of CSV. */
export function mountFlag({ hostPath, nodePath }: VagrantShare): string {
  const fields = ["type=bind", `source=${hostPath}`, `target=${nodePath}`];
  return `--mount=${fields.map((field) => (/[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join()}`;
}
