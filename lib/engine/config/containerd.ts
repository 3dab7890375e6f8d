import { IMAGE_REGISTRY } from "../../spec/bundle";
import { componentsOf } from "../../spec/versions";
import { UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { artifactOf } from "../software/source";
import { type ManagedFile, unitFile } from "./managed-file";

// The package has a CommonJS build, but types only for its ES module.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const { stringify } = require("smol-toml") as { stringify: (value: object) => string };

function configuration({ facts, isNew }: PlannedNode, { spec, bundle }: Situation): object {
  // A member's configuration follows the programs that it has, which lag behind the spec during an upgrade.
  const installed = isNew ? {} : facts.programs;
  const version =
    installed.containerd ?? artifactOf("containerd", spec.kubernetesVersion, facts.architecture, bundle).version;
  const pause = `${IMAGE_REGISTRY}/pause:${componentsOf(installed.kubelet ?? spec.kubernetesVersion).pause}`;
  const registry = { config_path: "/etc/containerd/certs.d" };
  // `enable_selinux` stays off: confined, kubeadm's pods could not read their folders on the host.
  const runtime = {
    // A container may be unable to lower its own score, and so that of its pods.
    restrict_oom_score_adj: facts.isContainer,
    containerd: { runtimes: { runc: { runtime_type: "io.containerd.runc.v2", options: { SystemdCgroup: true } } } },
  };
  if (version.startsWith("1.")) {
    // Debian's build looks for the CNI plugins elsewhere by default.
    const cni = { bin_dir: "/opt/cni/bin" };
    return {
      version: 2,
      plugins: { "io.containerd.grpc.v1.cri": { ...runtime, sandbox_image: pause, registry, cni } },
    };
  }
  return {
    version: 3,
    plugins: {
      "io.containerd.cri.v1.runtime": runtime,
      "io.containerd.cri.v1.images": { pinned_images: { sandbox: pause }, registry },
    },
  };
}

export function containerdFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  return [
    {
      path: "/etc/containerd/config.toml",
      content: stringify(configuration(node, situation)),
      reader: UNITS.containerd,
    },
    unitFile(UNITS.containerd, {
      Unit: { Description: "containerd", After: "network.target" },
      Service: {
        Type: "notify",
        ExecStart: "/usr/local/bin/containerd",
        Restart: "always",
        RestartSec: 2,
        // Containers keep their own cgroups, and keep running through a restart.
        Delegate: "yes",
        KillMode: "process",
        TasksMax: "infinity",
        OOMScoreAdjust: -999,
      },
    }),
  ];
}
