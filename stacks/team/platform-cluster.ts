import { Cluster, Master, Minions, Network, type ProviderSelector } from "cdktf-kubeup";
import { Construct } from "constructs";

export interface PlatformClusterProps {
  readonly provider: ProviderSelector;
  /** Terraform addresses follow from it alone, so a cluster of this name can move in here and plan nothing. */
  readonly name: string;
  /** @default false */
  readonly production?: boolean;
  /** @default - the library's */
  readonly podCidr?: string;
}

/** A team's own construct: its version and its sizes, decided once for all its clusters. */
export class PlatformCluster extends Construct {
  readonly cluster: Cluster;

  constructor(scope: Construct, id: string, { provider, name, production = false, podCidr }: PlatformClusterProps) {
    super(scope, id);
    const network = new Network(this, "network", { provider, podCidr });
    const cluster = new Cluster(this, "cluster", { network, name, kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster, count: production ? 3 : 1 });
    new Minions(this, "web", { cluster, count: production ? 2 : 1, labels: { tier: "web" } });
    this.cluster = cluster;
  }
}
