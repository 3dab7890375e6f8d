import type { ProbedNode } from "../probe/survey";

export type PackageManager = "apt" | "dnf";

/** The supported systems, by the ID in /etc/os-release. */
export const PACKAGE_MANAGERS: Readonly<Record<string, PackageManager>> = {
  debian: "apt",
  ubuntu: "apt",
  fedora: "dnf",
  rocky: "dnf",
};

/** The commands that a node needs from its distribution, and the package that holds each. */
export const PACKAGES_BY_COMMAND: Readonly<Record<string, Readonly<Record<PackageManager, string>>>> = {
  curl: { apt: "curl", dnf: "curl" },
  gzip: { apt: "gzip", dnf: "gzip" },
  haproxy: { apt: "haproxy", dnf: "haproxy" },
  iptables: { apt: "iptables", dnf: "iptables-nft" },
  nft: { apt: "nftables", dnf: "nftables" },
  openssl: { apt: "openssl", dnf: "openssl" },
  tar: { apt: "tar", dnf: "tar" },
};

/** What the step installs, or preflight asks for where packages are the user's to manage. */
export function missingPackages({ facts }: ProbedNode): string[] {
  const manager = PACKAGE_MANAGERS[facts.os];
  return Object.entries(PACKAGES_BY_COMMAND).flatMap(([command, names]) =>
    manager && !facts.commands.includes(command) ? [names[manager]] : [],
  );
}
