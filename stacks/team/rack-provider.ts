import { DataResource, TerraformStack } from "cdktf";
import { type ClusterRequest, type Infrastructure, type Machine, type Provider, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";
import { PlatformCluster } from "./platform-cluster";

/** A third party's provider. Where it makes a `terraform_data`, one for a cloud would make that cloud's server. */
export class RackProvider implements Provider {
  readonly name = "rack";
  readonly machines = "existing";

  /** @param addresses by machine name */
  constructor(private readonly addresses: Readonly<Record<string, string>>) {}

  createInfrastructure(_scope: Construct, cluster: ClusterRequest): Infrastructure {
    return {
      addPool: (scope, { machineNames, generations }) =>
        machineNames.map((name) => this.lease(scope, cluster, name, generations[name] ?? 0)),
    };
  }

  private lease(scope: Construct, cluster: ClusterRequest, name: string, generation: number): Machine {
    const address = this.addresses[name] ?? "";
    scope.node.addValidation({ validate: () => (address ? [] : [`the rack has no address for ${name}. Add one.`]) });
    // The uid orders it after the check for unsafe edits, and the name keeps its address out of the construct tree.
    const lease = new DataResource(scope, name, { triggersReplace: { cluster: cluster.uid, generation } });
    lease.overrideLogicalId(`rack_${name}`);
    return { name, id: lease.id, address, ssh: { host: address, user: "admin" } };
  }
}

export class RackStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const rack = new RackProvider({ "lab-master-1": "192.0.2.10", "lab-web-1": "192.0.2.11" });
    new PlatformCluster(this, "lab", { provider: new ProviderSelector(this, "rack", { provider: rack }), name: "lab" });
  }
}
