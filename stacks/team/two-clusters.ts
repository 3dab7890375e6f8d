import { TerraformOutput, TerraformStack } from "cdktf";
import { ProviderSelector } from "cdktf-kubeup";
import type { Construct } from "constructs";
import { PlatformCluster } from "./platform-cluster";

/** Two clusters with one state. The context value `kubeup:provider` picks their provider. */
export class TwoClustersStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const provider = new ProviderSelector(this, "provider");
    new PlatformCluster(this, "staging", { provider, name: "staging", podCidr: "10.32.0.0/16" });
    const { cluster } = new PlatformCluster(this, "production", { provider, name: "prod", production: true });
    new TerraformOutput(this, "api", { value: { url: cluster.apiEndpoint, ca: cluster.caCertificate } });
  }
}
