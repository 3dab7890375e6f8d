import { Cidr } from "../../lib/spec/cidr";
import { specOf, stackWith, synth } from "../helpers/stacks";

const machinesOf = (definition): Record<string, { id: string; address: string }> =>
  specOf(stackWith(definition)).machines;

test("its machines are simulated, and no hook makes any", () => {
  expect(specOf(stackWith()).provider.machines).toBe("simulated");
  expect(JSON.stringify(synth(stackWith()))).not.toContain("create-machine");
});

test("a full node range gives each machine its own address in it", () => {
  const machines = machinesOf({ network: { nodeCidr: "192.168.7.0/28" }, minions: { web: { count: 10 } } });
  const addresses = new Set(Object.values(machines).map(({ address }) => address));
  expect([...addresses].filter((address) => Cidr.parse("192.168.7.0/28").contains(address))).toHaveLength(11);
});

test("a machine's id is that of its resource, as on the real providers", () => {
  const { id } = machinesOf({ minions: { web: { count: 2 } } })["prod-web-2"];
  expect(id).toBe("${local.kubeup_prod_report.prod-web-2}");
});
