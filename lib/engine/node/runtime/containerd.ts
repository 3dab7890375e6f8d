import { IMAGE_REGISTRY } from "../../../spec/constants";
import { runtimeLayout } from "../../../spec/runtime";
import { componentsOf } from "../../../spec/versions";
import type { ManagedFile } from "../../cluster/managed";
import type { PlannedNode, Situation } from "../../cluster/situation";
import { UNITS } from "../../cluster/units";
import { artifactOf } from "../../inputs/bundle";
import { proxySettings } from "../../inputs/proxy";
import { BIN, CNI_PLUGINS, CONTAINERD_CONFIG } from "../../ssh/paths";
import { scriptText } from "../../ssh/script";
import { unitFile } from "../files/managed-file";
import { toml } from "../files/toml";
import { HOSTS_DIRECTORY, registryFiles, tokenLogins } from "./registries";

const PROXY_FILE = "/etc/kubeup/proxy.env";
const CGROUP_SCRIPT = "/usr/local/sbin/kubeup-device-cgroups";

function configuration({ facts, isNew }: PlannedNode, { spec, bundle, access }: Situation): ManagedFile {
  // A member's configuration follows the programs that it has, which lag behind the spec during an upgrade.
  const installed = isNew ? {} : facts.programs;
  const version = installed.containerd ?? artifactOf("containerd", spec, facts.architecture, bundle).version;
  const pause = `${IMAGE_REGISTRY}/pause:${componentsOf(installed.kubelet ?? spec.kubernetesVersion).pause}`;
  const { snapshotter, dataDirectory: root } = runtimeLayout(spec);
  const file = {
    path: CONTAINERD_CONFIG,
    reader: UNITS.containerd,
    effect: (): object => ({ preparedFor: undefined }),
  };
  const registry = { config_path: HOSTS_DIRECTORY };
  const runtimes = { runc: { runtime_type: "io.containerd.runc.v2", options: { SystemdCgroup: true } } };
  // A container may be unable to lower its own score, and so that of its pods.
  // `enable_selinux` stays off: confined, kubeadm's pods could not read their folders on the host.
  const runtime = { restrict_oom_score_adj: facts.isContainer, containerd: { runtimes } };
  if (version.startsWith("1.")) {
    const configs = tokenLogins(access.registries);
    const hasLogins = Object.keys(configs).length > 0;
    const cri = {
      ...runtime,
      containerd: { snapshotter, runtimes },
      sandbox_image: pause,
      registry: hasLogins ? { ...registry, configs } : registry,
      // Debian's build looks for the CNI plugins elsewhere by default.
      cni: { bin_dir: CNI_PLUGINS },
    };
    const content = toml({ version: 2, root, plugins: { "io.containerd.grpc.v1.cri": cri } });
    return { ...file, content, ...(hasLogins && { mode: "600" }) };
  }
  // The transfer service, which pulls otherwise, unpacks for the default snapshotter alone.
  const storage = snapshotter && { snapshotter, use_local_image_pull: true };
  const plugins = {
    "io.containerd.cri.v1.runtime": runtime,
    "io.containerd.cri.v1.images": { ...storage, pinned_images: { sandbox: pause }, registry },
  };
  return { ...file, content: toml({ version: 3, root, plugins }) };
}

export function containerdFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  const { managedByUser, dataDirectory } = runtimeLayout(situation.spec);
  if (managedByUser) return [];
  const proxy = proxySettings(situation).join("\n");
  const { hasCgroupV2 } = node.facts;
  return [
    ...(hasCgroupV2 ? [] : [{ path: CGROUP_SCRIPT, content: scriptText(__dirname, "device-cgroups"), mode: "755" }]),
    ...registryFiles(situation),
    // Anyone can ask systemd for a unit's own variables.
    ...(proxy ? [{ path: PROXY_FILE, content: `${proxy}\n`, mode: "600", reader: UNITS.containerd }] : []),
    configuration(node, situation),
    unitFile(UNITS.containerd, {
      Unit: {
        Description: "containerd",
        After: "network.target",
        ...(dataDirectory && { RequiresMountsFor: dataDirectory }),
      },
      Service: {
        Type: "notify",
        ...(proxy && { EnvironmentFile: PROXY_FILE }),
        ...(!hasCgroupV2 && { ExecStartPre: `-${CGROUP_SCRIPT}` }),
        ExecStart: `${BIN}/containerd`,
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
