export const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0";

interface Definition {
  name: string;
  /** JavaScript for more settings of the provider. */
  aws?: string;
  /** JavaScript for the cluster's `ssh.authorizedKeys`. */
  keys?: string;
  network?: object;
  masters?: number;
  pools?: Record<string, object>;
  /** JavaScript that sees `cluster`. */
  more?: string;
}

/** The source of one cluster in eu-west-1. */
export function awsCluster({
  name,
  aws = "{}",
  keys,
  network,
  masters = 1,
  pools = {},
  more = "",
}: Definition): string {
  const minions = Object.entries(pools).map(
    ([pool, props]) => `new Minions(cluster, "${pool}", { cluster, ...${JSON.stringify(props)} });`,
  );
  return `{
    const provider = new ProviderSelector(stack, "${name}-provider", { name: "aws", aws: { region: "eu-west-1", ...${aws} } });
    const network = new Network(stack, "${name}-network", { provider, adminCidrs: ["203.0.113.0/24"], ...${JSON.stringify(network)} });
    const ssh = { authorizedKeys: ${keys} };
    const cluster = new Cluster(stack, "${name}", { network, ssh, kubernetesVersion: "1.34.3", deletionProtection: false });
    new Master(cluster, "master", { cluster, count: ${masters} });
    ${minions.join("\n")}
    ${more}
  }`;
}
