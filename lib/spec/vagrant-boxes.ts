import { shown } from "../support/words";
import type { IsPending } from "./pending";
import type { Hypervisor, VagrantBox } from "./vagrant";

type Boxes = Partial<Record<Hypervisor, Readonly<Record<string, VagrantBox>>>>;

function fedora(machine: string, title: string, checksum?: string): VagrantBox {
  const file = `Fedora-Cloud-Base-Vagrant-${title}-44-1.7.${machine}.vagrant.${title.toLowerCase()}.box`;
  const url = `https://download.fedoraproject.org/pub/fedora/linux/releases/44/Cloud/${machine}/images/${file}`;
  return { name: "kubeup-fedora-44", url, checksum };
}

function rocky(release: number, path: string): VagrantBox {
  return { name: `kubeup-rocky-${release}`, url: `https://dl.rockylinux.org/${path}` };
}

/** By OS in order of preference, hypervisor and architecture. Only the distributions' own downloads, as HashiCorp's registry is closing. */
const BOXES: Readonly<Record<string, Boxes>> = {
  fedora: {
    virtualbox: { amd64: fedora("x86_64", "VirtualBox") },
    libvirt: {
      amd64: fedora("x86_64", "libvirt", "4695d5ef2bfcc882649b98de0c545d04671d2064f6609e7e68e606718c8333dc"),
      arm64: fedora("aarch64", "libvirt", "403b4b1de4bec1d730a08f035e5b79c3381ace8f22e59f1e29681e8a65844edf"),
    },
  },
  rocky: {
    vmware_desktop: { amd64: rocky(9, "vault/rocky/9.6/images/x86_64/Rocky-9-Vagrant-VMware.latest.x86_64.box") },
    virtualbox: {
      amd64: rocky(9, "pub/rocky/9/images/x86_64/Rocky-9-Vagrant-Vbox.latest.x86_64.vagrant.virtualbox.box"),
    },
    libvirt: {
      amd64: rocky(10, "pub/rocky/10/images/x86_64/Rocky-10-Vagrant-Libvirt.latest.x86_64.vagrant.libvirt.box"),
    },
  },
  ubuntu: {
    virtualbox: {
      amd64: {
        name: "kubeup-ubuntu-22.04",
        url: "https://cloud-images.ubuntu.com/jammy/current/jammy-server-cloudimg-amd64-vagrant.box",
      },
    },
  },
  debian: {},
};

export const BOX_SYSTEMS = Object.keys(BOXES);

/** The systems that have a default box. With no architecture, as at synth, any will do. */
function systemsFor(hypervisor?: Hypervisor, architecture?: string): string[] {
  return BOX_SYSTEMS.filter((os) =>
    Object.entries(BOXES[os] ?? {}).some(
      ([name, boxes]) => name === (hypervisor ?? name) && (architecture === undefined || architecture in boxes),
    ),
  );
}

export function defaultBox(
  os: string | undefined,
  hypervisor: Hypervisor,
  architecture: string,
): VagrantBox | undefined {
  return BOXES[os ?? systemsFor(hypervisor, architecture)[0] ?? ""]?.[hypervisor]?.[architecture];
}

/** Why there is no default box. What is not known yet is left out. */
export function defaultBoxProblems(os?: string, hypervisor?: Hypervisor, architecture?: string): string[] {
  const systems = systemsFor(hypervisor, architecture);
  if (os === undefined ? systems.length > 0 : systems.includes(os)) return [];
  const target = `${hypervisor ?? "any hypervisor"}${architecture ? ` on ${architecture}` : ""}`;
  const fault = os === undefined ? "no distribution publishes a box" : `${os} publishes no box of its own`;
  const other = systems.length > 0 ? `, or set vagrant.os (KUBERNETES_OS) to ${systems.join(" or ")}` : "";
  return [`${fault} for ${target}. Give vagrant.box (KUBERNETES_BOX_NAME and KUBERNETES_BOX_URL)${other}.`];
}

/** @param label what the user calls each field */
export function boxProblems(
  box: Partial<VagrantBox>,
  label: (field: keyof VagrantBox) => string,
  isPending: IsPending,
): string[] {
  const { name, url, version, checksum } = box;
  const given = (["url", "version", "checksum"] as const).filter((field) => box[field] !== undefined);
  const isDigest = checksum === undefined || isPending(checksum) || /^[\da-f]{64}$/i.test(checksum);
  return [
    !name && `${label("name")} is missing${given[0] ? `, and ${label(given[0])} needs it` : ""}. Give the box a name.`,
    url !== undefined &&
      version !== undefined &&
      `${label("url")} and ${label("version")} are both given, but a box file has no versions. Keep one.`,
    checksum !== undefined &&
      url === undefined &&
      `${label("checksum")} is given without ${label("url")}, whose file it checks. Give both or neither.`,
    !isDigest && `${label("checksum")} ${shown(checksum)} is not a SHA-256. Give its 64 hexadecimal digits.`,
  ].filter((problem) => problem !== false);
}
