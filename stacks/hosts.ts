import { TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, Master, Minions, Network, ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";

/** Two machines of your own. The first is the master and takes pods too. */
export class HostsStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const variable = (name: string, description: string): string =>
      new TerraformVariable(this, name, { type: "string", description }).stringValue;
    const first = { name: "first", address: variable("first_address", "The first machine's IPv4 address") };
    const second = { name: "second", address: variable("second_address", "The second machine's IPv4 address") };

    const provider = new ProviderSelector(this, "provider", {
      name: "hosts",
      hosts: {
        ssh: { user: variable("ssh_user", "Root, or a user whose sudo asks for no password") },
        pools: { master: [first], minion: [first, second] },
      },
    });
    const network = new Network(this, "network", { provider, manageEtcHosts: true });
    const cluster = new Cluster(this, "cluster", { network, name: "hosts", kubernetesVersion: "1.34.3" });
    new Master(this, "master", { cluster });
    new Minions(this, "minion", { cluster });
  }
}
