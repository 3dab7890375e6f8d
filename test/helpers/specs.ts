import type { Spec } from "../../lib/spec/schema";

/** A valid resolved spec: one master and two minions. Each call gives a fresh copy to edit. */
export function sampleSpec(): Spec {
  const machine = (host: number) => ({
    id: `id-${host}`,
    generation: 0,
    address: `10.0.0.${host}`,
    ssh: { host: `node${host}.invalid` },
  });
  return {
    format: 1,
    name: "prod",
    uid: "uid-1",
    provider: { name: "mock", machines: "simulated", bootSeconds: 300 },
    kubernetesVersion: "1.34.3",
    apiEndpoint: "https://10.0.0.4:6443",
    network: {
      nodeCidr: "10.0.0.0/16",
      podCidr: "10.244.0.0/16",
      serviceCidr: "10.96.0.0/12",
      podNetwork: "routed",
      dns: "coredns",
    },
    pools: {
      master: { roles: ["master"], machines: ["prod-master-1"], labels: {}, taints: [] },
      web: { roles: ["minion"], machines: ["prod-web-1", "prod-web-2"], labels: {}, taints: [] },
    },
    machines: { "prod-master-1": machine(4), "prod-web-1": machine(5), "prod-web-2": machine(6) },
  };
}

/** The sample spec with the values at some dotted paths replaced, by anything at all. */
export function specWith(changes: Record<string, unknown>): Spec {
  const spec = sampleSpec();
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split(".");
    const last = keys.pop()!;
    Reflect.set(
      keys.reduce<object>((parent, key) => Reflect.get(parent, key), spec),
      last,
      value,
    );
  }
  return spec;
}
