import { randomUUID } from "node:crypto";
import { Cidr } from "../../spec/cidr";
import { DEFAULT_POD_CIDR, DEFAULT_SERVICE_CIDR, SPEC_FORMAT } from "../../spec/constants";
import { type MachineSpec, parseSpec, type Spec } from "../../spec/schema";
import { versionProblems } from "../../spec/versions";
import { KubeupError } from "../../support/errors";
import { LOOPBACK } from "../../support/ports";
import { plainSettings } from "./bundle-wants";

/** All that decides what a prepared machine holds, and how it gets that. */
export type ImageSettings = Pick<Spec, "kubernetesVersion" | "software" | "registries" | "proxy" | "runtime">;

export function imageSettings(declared: Spec): ImageSettings {
  return plainSettings(declared, ["software", "registries", "proxy", "runtime"]);
}

/** A cluster that is never made: one machine, which needs all that a node of the real one may. */
export function imageSpec(
  { name, network, cloud, usesCloud }: Spec,
  settings: ImageSettings,
  ssh: MachineSpec["ssh"],
): Spec {
  const machine = `${name}-image`;
  const document = {
    format: SPEC_FORMAT,
    name,
    uid: "image",
    provider: { name: "hosts", machines: "existing", bootSeconds: 120 },
    ...settings,
    cloud: cloud && { name: cloud.name, facts: {} },
    usesCloud,
    apiEndpoint: "https://localhost",
    network: {
      // A mirror inside it is not reached through the proxy.
      nodeCidr: Cidr.tryParse(network.nodeCidr)?.toString(),
      podCidr: DEFAULT_POD_CIDR,
      serviceCidr: DEFAULT_SERVICE_CIDR,
      podNetwork: "none",
      dns: "none",
    },
    pools: { image: { roles: ["master"], machines: [machine], labels: {}, taints: [] } },
    machines: { [machine]: { id: randomUUID(), generation: 0, address: LOOPBACK, ssh } },
  };
  const [problem] = versionProblems(settings.kubernetesVersion);
  if (problem) throw new KubeupError("input", problem);
  return parseSpec(document, "The machine to prepare");
}
