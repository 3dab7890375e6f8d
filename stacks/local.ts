import { LocalBackend, TerraformStack } from "cdktf";
import { Cluster, Master, Minions, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";

export class LocalStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    // From cdktf.out/stacks/<id> to the project's folder, so that the state outlives cdktf.out.
    new LocalBackend(this, { path: `../../../terraform.${id}.tfstate` });

    const provider = new ProviderSelector(this, "provider", { name: "local" });
    const cluster = new Cluster(this, "kubernetes", { provider, kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster });
    new Minions(this, "minion", { cluster, count: 2 });
  }
}
