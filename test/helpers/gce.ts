import type { GceOptions } from "cdktf-kubeup";

export const ZONES = ["europe-west1-b", "europe-west1-c", "europe-west1-d"];
export const ADMIN_CIDRS = ["203.0.113.0/24"];
export const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

export const GCE: GceOptions = { project: "acme-prod", zones: ZONES };

/** The source of one cluster on GCE, for a `Project`. `gce` is JavaScript for more settings. */
export function gceCluster(
  name: string,
  {
    gce = "{}",
    network = "{}",
    master = {},
    pools = {},
    etcd = 0,
    ssh = { authorizedKeys: [PUBLIC_KEY] } as object,
  } = {},
): string {
  const minions = Object.entries(pools).map(
    ([pool, props]) => `new Minions(cluster, "${pool}", { cluster, ...${JSON.stringify(props)} });`,
  );
  return `{
    const gce = { ...${JSON.stringify(GCE)}, ...${gce} };
    const provider = new ProviderSelector(stack, "${name}-provider", { name: "gce", gce });
    const access = { adminCidrs: ${JSON.stringify(ADMIN_CIDRS)}, ...${network} };
    const network = new Network(stack, "${name}-network", { provider, ...access });
    const ssh = ${JSON.stringify(ssh)};
    const cluster = new Cluster(stack, "${name}", { network, ssh, kubernetesVersion: "1.34.3", deletionProtection: false });
    new Master(cluster, "master", { cluster, ...${JSON.stringify(master)} });
    ${etcd > 0 ? `new Etcd(cluster, "etcd", { cluster, count: ${etcd} });` : ""}
    ${minions.join("\n")}
  }`;
}
