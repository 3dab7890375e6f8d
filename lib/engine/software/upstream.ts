import type { ProgramName } from "../../spec/bundle";
import { componentsOf } from "../../spec/versions";

export type Architecture = "amd64" | "arm64";

export interface Download {
  readonly version: string;
  readonly url: string;
  /** Absent for Kubernetes' own programs and Helm, whose checksum stands beside each release as `<url>.sha256`. */
  readonly sha256?: string;
}

const CHECKSUMS = {
  containerd: {
    "2.3.4": {
      amd64: "1d0eccd52471ab75e8d4645b538f73dc635f905cd2be776366eb1036a0089595",
      arm64: "ad21f456a69bca9c183a8bde892a7576d5d09ae88b3e376a47bde4a886037ab3",
    },
  },
  runc: {
    "1.4.3": {
      amd64: "f6ae8efc0fa40079e1475e97cbe9d1bd3f106a28d6af78a11d9f1bd565515e60",
      arm64: "633301e2e32f8a5ad54031aab4901eb00308bec677dd15faa2751e8f9dab5ca4",
    },
  },
  cniPlugins: {
    "1.9.1": {
      amd64: "b98f74a0f8522f0a83867178729c1aa70f2158f90c45a2ca8fa791db1c76b303",
      arm64: "56171987d3947707c3563db2f4001bccaf50fd63468611b9f3cbecb1375ee7ec",
    },
  },
} as const;

export function upstreamDownload(
  program: ProgramName,
  kubernetesVersion: string,
  architecture: Architecture,
): Download {
  const { containerd, runc, cniPlugins, helm } = componentsOf(kubernetesVersion);
  const release = (repository: string, version: string, file: string, sha256: string): Download => ({
    version,
    url: `https://github.com/${repository}/releases/download/v${version}/${file}`,
    sha256,
  });
  switch (program) {
    case "containerd": {
      const file = `containerd-static-${containerd}-linux-${architecture}.tar.gz`;
      return release("containerd/containerd", containerd, file, CHECKSUMS.containerd[containerd][architecture]);
    }
    case "runc":
      return release("opencontainers/runc", runc, `runc.${architecture}`, CHECKSUMS.runc[runc][architecture]);
    case "cni-plugins": {
      const file = `cni-plugins-linux-${architecture}-v${cniPlugins}.tgz`;
      return release("containernetworking/plugins", cniPlugins, file, CHECKSUMS.cniPlugins[cniPlugins][architecture]);
    }
    case "helm":
      return { version: helm, url: `https://get.helm.sh/helm-v${helm}-linux-${architecture}.tar.gz` };
    default:
      return {
        version: kubernetesVersion,
        url: `https://dl.k8s.io/release/v${kubernetesVersion}/bin/linux/${architecture}/${program}`,
      };
  }
}
