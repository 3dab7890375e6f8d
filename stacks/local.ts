import { LocalBackend, TerraformStack } from "cdktf";
import { Cluster, KubeUpEnvironment, Master, Minions, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";

export class LocalStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    // From cdktf.out/stacks/<id> to the project's folder, so that the state outlives cdktf.out.
    new LocalBackend(this, { path: `../../../terraform.${id}.tfstate` });

    // Clusters share .kubeup/ by name, so each example has its own.
    const environment = KubeUpEnvironment.read({ INSTANCE_PREFIX: "local", ...process.env });
    const provider = new ProviderSelector(this, "provider", { name: "local" });
    const cluster = new Cluster(this, "cluster", { provider, name: environment.prefix, kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster, ...environment.master });
    new Minions(this, "minion", { cluster, count: 2, ...environment.minions });
  }
}
