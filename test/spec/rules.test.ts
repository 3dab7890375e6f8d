import { checkedSpec } from "../../lib/spec/rules";
import { sampleSpec, specWith } from "../helpers/specs";

const checking = (changes) => () => checkedSpec(specWith(changes), "spec.json");

test("a version that was a token loses its v", () => {
  expect(checking({ kubernetesVersion: "v1.34.3" })()).toEqual(sampleSpec());
});

test.each([
  [{ kubernetesVersion: "1.20.0" }, '"1.20.0" is not supported'],
  [{ "network.podCidr": "pods" }, 'podCidr "pods" is not an IPv4 range'],
  [{ "network.podCidr": "10.96.0.0/16" }, "overlaps serviceCidr"],
  [{ "network.podCidr": "10.244.0.0/23" }, "holds 2 nodes, and the cluster has 3"],
  [{ "pools.master.roles": ["minion"] }, "has no master"],
  [{ "pools.master.cpus": 1 }, "pool master: cpus 1 is too small to run a master"],
  [{ "pools.web.labels": { tier: "a b" } }, 'pool web: label "tier" has the value "a b"'],
  [{ "pools.web.taints": [{ key: "a b", effect: "NoSchedule" }] }, 'pool web: taint key "a b"'],
  [{ "pools.web.machines.2": "constructor" }, "pool web: no machine is named constructor."],
  [{ "pools.web.machines": ["prod-web-1"] }, "machine prod-web-2 is in no pool."],
  [{ "machines.prod-web-2.address": "10.0.0.5" }, "prod-web-1 and prod-web-2 both have the address 10.0.0.5."],
  [{ "machines.prod-web-2.address": "10.244.3.4" }, "prod-web-2 has the address 10.244.3.4, inside podCidr"],
])("a resolved spec with %j is refused", (changes, message) => {
  expect(checking(changes)).toThrow(message);
});

test("all broken rules are listed", () => {
  expect(checking({ kubernetesVersion: "1", "pools.web.labels": { "": "" } })).toThrow(/not supported.*\n.*label key/);
});
