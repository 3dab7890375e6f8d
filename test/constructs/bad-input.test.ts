import { Testing } from "cdktf";
import { type Definition, problemsOf, stackWith } from "../helpers/stacks";

const web = (props): Definition => ({ minions: { web: props } });
const network = (props): Definition => ({ network: props });
const version = (kubernetesVersion): Definition => ({ cluster: { kubernetesVersion } });
const taint = { key: "gpu", effect: "NoSchedule" };

// prettier-ignore
const REFUSED: [mistake: string, definition: Definition, path: string, value: string, fix: string][] = [
  ["no master", { master: null }, "prod", "has no master", "new Master("],
  ["zero masters", { master: { count: 0 } }, "prod", "has no master", "new Master("],
  ["two masters", { master: { count: 2 } }, "prod", "2 masters", "Use 1 or 3."],
  ["four masters", { master: { count: 4 } }, "prod", "4 masters", "Use 3 or 5."],
  ["nine masters", { master: { count: 9 } }, "prod", "9 masters", "Use 1, 3, 5 or 7."],
  ["a negative master count", { master: { count: -1 } }, "master", "count -1", "whole number from 0 to 5000"],
  ["a negative count", web({ count: -2 }), "web", "count -2", "whole number from 0 to 5000"],
  ["a fractional count", web({ count: 1.5 }), "web", "count 1.5", "whole number"],
  ["an absurd count", web({ count: 1e9 }), "web", "count 1000000000", "0 to 5000"],
  ["a count that is not a number", web({ count: NaN }), "web", "count NaN", "whole number"],
  ["a count in a string", web({ count: "3" }), "web", 'count "3"', "whole number"],
  ["over 5,000 nodes in all", { network: { podCidr: "11.0.0.0/8" }, minions: { a: { count: 2500 }, b: { count: 2500 } } }, "prod", "5001 nodes", "Split the cluster."],

  ["a range with no prefix", network({ podCidr: "10.244.0.0" }), "network", 'podCidr "10.244.0.0"', 'like "10.20.0.0/16"'],
  ["an IPv6 range", network({ serviceCidr: "fd00::/108" }), "network", '"fd00::/108" is not an IPv4', 'like "10.20.0.0/16"'],
  ["a range with host bits", network({ nodeCidr: "10.1.2.3/16" }), "network", 'nodeCidr "10.1.2.3/16"', 'Write "10.1.0.0/16".'],
  ["pods on the default service range", network({ podCidr: "10.96.0.0/12" }), "network", 'podCidr "10.96.0.0/12" overlaps serviceCidr "10.96.0.0/12"', "another range"],
  ["pods on the provider's node range", network({ podCidr: "10.0.0.0/16" }), "network", 'nodeCidr "10.0.0.0/16" overlaps podCidr', "another range"],
  ["services inside the node range", network({ nodeCidr: "172.20.0.0/18", serviceCidr: "172.20.0.0/19" }), "network", 'nodeCidr "172.20.0.0/18" overlaps serviceCidr "172.20.0.0/19"', "another range"],
  ["a loopback range", network({ podCidr: "127.0.0.0/16" }), "network", '"127.0.0.0/16" overlaps the loopback', "private range"],
  ["a tiny service range", network({ serviceCidr: "10.96.0.0/29" }), "network", '"10.96.0.0/29" is too small', "/12 to /28"],
  ["a huge service range", network({ serviceCidr: "11.0.0.0/8" }), "network", '"11.0.0.0/8" is too large', "/12 to /28"],
  ["a pod range below one node's share", network({ podCidr: "10.244.0.0/25" }), "network", '"10.244.0.0/25" is too small', "/8 to /24"],
  ["a pod range too small for the nodes", { ...network({ podCidr: "10.244.0.0/23" }), ...web({ count: 2 }) }, "prod", '"10.244.0.0/23" is too small', "Use a /22 or wider."],
  ["a node range too small for the nodes", { ...network({ nodeCidr: "10.0.0.0/28" }), ...web({ count: 11 }) }, "prod", '"10.0.0.0/28" holds 11 nodes', "wider range"],
  ["a node range of one address", network({ nodeCidr: "10.0.0.0/32" }), "network", '"10.0.0.0/32" is too small', "/8 to /28"],
  ["a malformed admin range", network({ adminCidrs: ["office"] }), "network", 'adminCidrs "office"', 'like "10.20.0.0/16"'],
  ["an admin range outside a list", network({ adminCidrs: "10.1.0.0/24" }), "network", '"10.1.0.0/24" is not a list', 'like ["203'],
  ["an unknown pod network", network({ podNetwork: "weave" }), "network", 'podNetwork "weave"', "routed, cilium, calico, flannel, none"],
  ["an unknown DNS", network({ dns: "bind" }), "network", 'dns "bind"', "coredns, none"],

  ["a bad cluster name", { cluster: { name: "My_Cluster" } }, "prod", 'name "My_Cluster"', 'Set name: "my-cluster".'],
  ["an empty cluster name", { cluster: { name: "" } }, "prod", 'name ""', 'Set name: "main".'],
  ["a cluster name of Terraform code", { cluster: { name: "a.b/${c}" } }, "prod", 'name "a.b/${c}"', 'Set name: "a-b-c".'],
  ["a pool id that is no name", { minions: { WebPool: {} } }, "WebPool", 'name "WebPool"', 'Set name: "webpool".'],
  ["a duplicate pool name", web({ name: "master" }), "web", 'is named "master"', "its own name"],
  ["a last hostname of 64 characters", web({ name: "w".repeat(56), count: 10 }), "web", 'w-10" has 64 characters', "Shorten"],

  ["a bad label key", web({ labels: { "my tier": "web" } }), "web", 'label key "my tier"', "Use up to 63"],
  ["a bad label prefix", web({ labels: { "Acme.com/tier": "web" } }), "web", '"Acme.com/tier"', 'like "example.com/"'],
  ["a bad label value", web({ labels: { tier: "a,b" } }), "web", 'the value "a,b"', "Use a string of up to 63"],
  ["a label value that is a number", web({ labels: { tier: 1 } }), "web", "the value 1,", "Use a string"],
  ["a label of the kubelet's", web({ labels: { "kubernetes.io/hostname": "a" } }), "web", '"kubernetes.io/hostname"', "another key"],
  ["a label of the engine's", web({ labels: { "cdktf-kubeup/pool": "a" } }), "web", '"cdktf-kubeup/pool"', "another key"],
  ["labels in a list", web({ labels: ["web"] }), "web", 'labels ["web"]', 'like { tier: "web" }'],
  ["a bad taint key", web({ taints: [{ ...taint, key: "a=b" }] }), "web", 'taint key "a=b"', "Use up to 63"],
  ["a bad taint value", web({ taints: [{ ...taint, value: "-" }] }), "web", 'the value "-"', "Use a string"],
  ["a bad taint effect", web({ taints: [{ ...taint, effect: "Never" }] }), "web", 'effect "Never"', "NoSchedule, PreferNoSchedule, NoExecute"],
  ["a repeated taint", web({ taints: [taint, { ...taint, value: "a" }] }), "web", '"gpu:NoSchedule"', "Keep one."],
  ["a taint in kubectl's form", web({ taints: ["gpu:NoSchedule"] }), "web", '["gpu:NoSchedule"]', "like [{ key:"],
  ["a taint outside a list", web({ taints: taint }), "web", "is not a list", "like [{ key:"],

  ["a version that is too old", version("1.32.9"), "prod", '"1.32.9"', "1.33 to 1.38"],
  ["a version that is too new", version("1.39.0"), "prod", '"1.39.0"', "1.33 to 1.38"],
  ["a version with no patch", version("1.34"), "prod", '"1.34"', 'such as "1.34.3"'],
  ["no version", version(undefined), "prod", "kubernetesVersion undefined", 'such as "1.34.3"'],

  ["a master with one CPU", { master: { cpus: 1 } }, "master", "cpus 1", "Use 2 or more."],
  ["a master's memory in GiB", { master: { memoryMiB: 4 } }, "master", "memoryMiB 4", "Use 1700 or more."],
  ["a master with a small disk", { master: { diskSizeGiB: 5 } }, "master", "diskSizeGiB 5", "Use 10 or more."],
  ["a fraction of a CPU", web({ cpus: 1.5 }), "web", "cpus 1.5", "Use 1 or more."],

  ["a generation for another pool's machine", web({ generations: { "prod-db-1": 1 } }), "web", '"prod-db-1"', 'like "prod-web-1"'],
  ["a generation in an empty pool", web({ count: 0, generations: { "prod-web-1": 1 } }), "web", '"prod-web-1"', "Remove it."],
  ["a negative generation", web({ generations: { "prod-web-1": -1 } }), "web", "is -1", "whole number from 0"],
  ["a bad count beside a good generation", web({ count: 2.5, generations: { "prod-web-2": 1 } }), "web", "count 2.5", "whole number"],
];

test.each(REFUSED)("%s is refused once, with the path, the value and the fix", (_, definition, path, value, fix) => {
  const problems = problemsOf(stackWith(definition));
  expect(problems).toHaveLength(1);
  for (const part of [`[stack/${path}] `, value, fix]) expect(problems[0]).toContain(part);
});

test.each<[string, Definition]>([
  ["seven masters", { master: { count: 7 } }],
  ["an empty pool", web({ count: 0 })],
  ["the smallest master", { master: { cpus: 2, memoryMiB: 1700, diskSizeGiB: 10 } }],
  ["a one-letter cluster name", { cluster: { name: "a" } }],
  ["a hostname of 63 characters", web({ name: "w".repeat(56), count: 9 })],
  ["a full pod range", { ...network({ podCidr: "10.244.0.0/23" }), ...web({}) }],
  ["a node-role label", web({ labels: { "node-role.kubernetes.io/web": "" } })],
  ["one taint key with two effects", web({ taints: [taint, { ...taint, effect: "NoExecute" }] })],
  ["the whole internet as admin range", network({ adminCidrs: ["0.0.0.0/0"] })],
])("%s is accepted", (_, definition) => {
  expect(problemsOf(stackWith(definition))).toEqual([]);
});

describe.each(["mock", "local"])("on %s", (name) => {
  const careless: Definition = {
    provider: { name },
    network: { podCidr: "pods" },
    cluster: { name: "My Cluster", kubernetesVersion: "latest" },
    master: { count: 2, cpus: 1 },
    minions: { web: { count: -1, labels: { "a b": "c" } } },
  };

  test("all mistakes are reported at once", () => {
    const paths = problemsOf(stackWith(careless)).map((problem) => /^\[stack\/(\w+)\]/.exec(problem)?.[1]);
    expect(paths).toEqual(["network", "prod", "prod", "prod", "master", "web", "web"]);
  });

  test("a user's own Testing.synth reports them too", () => {
    expect(() => Testing.synth(stackWith(careless))).toThrow("cdktf-kubeup found 7 problems:");
  });
});
