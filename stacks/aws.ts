import { LocalBackend, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, Master, Minions, Network, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";

/** Three masters and two minions across three zones. AWS bills for them until they are destroyed. */
export class AwsStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    // From cdktf.out/stacks/<id> to the project's folder, so that the state outlives cdktf.out.
    new LocalBackend(this, { path: `../../../terraform.${id}.tfstate` });
    const admin = new TerraformVariable(this, "admin_cidr", {
      type: "string",
      description: "The range that may reach SSH and the API, such as 203.0.113.7/32",
    });

    const provider = new ProviderSelector(this, "provider", { name: "aws", aws: { region: "eu-west-1" } });
    const network = new Network(this, "network", { provider, adminCidrs: [admin.stringValue] });
    const cluster = new Cluster(this, "cluster", { network, name: "aws", kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster, count: 3 });
    new Minions(this, "minion", { cluster, count: 2 });
  }
}
