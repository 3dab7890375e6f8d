import type { CloudFacts, Provider } from "cdktf-kubeup";
import { MockProvider } from "../../lib/providers/mock/provider";
import { type Definition, specOf, stackWith } from "./stacks";

export const CLOUDS = {
  aws: { aws: { region: "eu-west-1", vpcId: "vpc-1", clusterId: "prod-1a2b" }, mtu: 9001 },
  gce: {
    gce: {
      project: "acme",
      region: "europe-west1",
      zones: ["europe-west1-b"],
      networkName: "prod",
      subnetworkName: "prod",
      nodeTag: "prod",
      instancePrefix: "prod",
    },
    mtu: 1460,
  },
} satisfies Record<string, CloudFacts>;

export type CloudName = keyof typeof CLOUDS;

/** The mock's machines with a cloud's facts, so that no cloud package has to load. */
export function onCloud(name: CloudName, definition: Definition = {}): Definition {
  const provider: Provider = {
    name: `simulated-${name}`,
    machines: "simulated",
    defaultPodNetwork: "cilium",
    createInfrastructure(scope, cluster) {
      const mock = new MockProvider().createInfrastructure(scope, cluster);
      return { cloud: CLOUDS[name], addPool: (...pool) => mock.addPool(...pool) };
    },
  };
  return { provider: { provider }, ...definition };
}

export function releasesOf(definition: Definition) {
  return specOf(stackWith(definition)).releases ?? {};
}

export function objectOf(release, kind: string, name?: string) {
  return release.manifest.objects.find((object) => object.kind === kind && (!name || object.metadata.name === name));
}

export function podOf(release, daemonSet?: string) {
  return objectOf(release, "DaemonSet", daemonSet).spec.template.spec;
}
