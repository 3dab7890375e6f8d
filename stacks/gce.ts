import { LocalBackend, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, Master, Minions, Network, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";

/** Three masters and two minions across three zones. Google bills for them until they are destroyed. */
export class GceStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    // From cdktf.out/stacks/<id> to the project's folder, so that the state outlives cdktf.out.
    new LocalBackend(this, { path: `../../../terraform.${id}.tfstate` });
    const variable = (name: string, description: string): string =>
      new TerraformVariable(this, name, { type: "string", description }).stringValue;
    const project = variable("project", "The id of the Google Cloud project");
    const admin = variable("admin_cidr", "The range that may reach SSH and the API, such as 203.0.113.7/32");

    const provider = new ProviderSelector(this, "provider", {
      name: "gce",
      gce: { project, zones: ["europe-west1-b", "europe-west1-c", "europe-west1-d"] },
    });
    const network = new Network(this, "network", { provider, adminCidrs: [admin] });
    const cluster = new Cluster(this, "cluster", { network, name: "gce", kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster, count: 3 });
    new Minions(this, "minion", { cluster, count: 2 });
  }
}
