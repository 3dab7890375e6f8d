interface Definition {
  name?: string;
  /** JavaScript for the construct that holds the cluster. */
  scope?: string;
  /** JavaScript for a provider object. */
  provider?: string;
  version?: string;
  network?: object;
  master?: object;
  pools?: Record<string, object>;
}

/** A team's own provider that makes no machines. `ssh` is JavaScript for more SSH settings. */
export function simulatedProvider(ssh = "{}"): string {
  return `{
    name: "ours",
    machines: "simulated",
    defaultNodeCidr: "10.0.0.0/16",
    createInfrastructure() {
      let count = 0;
      const machine = (name) => ({ name, id: name, address: "10.0.0." + ++count, ssh: { host: "none.invalid", ...${ssh} } });
      return { addPool: (_scope, pool) => pool.machineNames.map(machine) };
    },
  }`;
}

/** The source of one cluster, by default `demo` with one master on the mock provider. */
export function cluster(definition: Definition = {}): string {
  const { name = "demo", scope = "stack", provider, version = "1.34.3", network, master, pools = {} } = definition;
  const minions = Object.entries(pools).map(
    ([pool, props]) => `new Minions(cluster, "${pool}", { cluster, ...${JSON.stringify(props)} });`,
  );
  return `{
    const scope = ${scope};
    const provider = new ProviderSelector(scope, "${name}-provider", ${provider ? `{ provider: ${provider} }` : '{ name: "mock" }'});
    const network = new Network(scope, "${name}-network", { provider, ...${JSON.stringify(network)} });
    const cluster = new Cluster(scope, "${name}", { network, kubernetesVersion: "${version}" });
    new Master(cluster, "master", { cluster, ...${JSON.stringify(master)} });
    ${minions.join("\n")}
  }`;
}
