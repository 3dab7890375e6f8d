import { TerraformStack } from "cdktf";
import { Cluster, Master, Minions, ProviderSelector } from "cdktf-kubeup";
import { Construct } from "constructs";
import { checkedSpec } from "../../lib/spec/rules";
import { addCluster, newStack, problemsOf, specOf, stackWith, synth } from "../helpers/stacks";

test("the spec that synth writes is one that the engine accepts", () => {
  const spec = { ...specOf(stackWith({ master: { count: 3 }, minions: { web: { count: 2 } } })), uid: "resolved" };
  for (const name of Object.keys(spec.machines)) spec.machines[name].id = name;
  expect(checkedSpec(spec, "the output")).toEqual(spec);
});

test("a version means the same with and without its v", () => {
  expect(specOf(stackWith({ cluster: { kubernetesVersion: "v1.34.3" } }))).toEqual(specOf(stackWith()));
});

test("a cluster with no network and no provider is local, on the default ranges", () => {
  const stack = newStack();
  new Master(stack, "master", { cluster: new Cluster(stack, "prod", { kubernetesVersion: "1.34.3" }) });
  expect(specOf(stack)).toMatchObject({
    provider: { name: "local" },
    network: { podCidr: "10.244.0.0/16", serviceCidr: "10.96.0.0/12" },
  });
});

test("machines are named after the cluster and the pool, from 1", () => {
  const stack = stackWith({ cluster: { name: "shop" }, minions: { Workers: { name: "web", count: 2 } } });
  expect(Object.keys(specOf(stack, "shop").machines)).toEqual(["shop-master-1", "shop-web-1", "shop-web-2"]);
});

test("a pool may bear the name of a JavaScript built-in", () => {
  const { pools } = specOf(stackWith({ minions: { web: { name: "constructor", labels: { constructor: "a" } } } }));
  expect(Object.entries(pools)).toContainEqual([
    "constructor",
    expect.objectContaining({ machines: ["prod-constructor-1"], labels: { constructor: "a" } }),
  ]);
});

test("schedulable masters are minions too", () => {
  expect(specOf(stackWith({ master: { schedulable: true } })).pools.master.roles).toEqual(["master", "minion"]);
});

test("the outputs are the API endpoint, the kubeconfig's path, the nodes and those that are out of date", () => {
  const { output } = synth(stackWith());
  expect(Object.keys(output)).toEqual(["prod_api_endpoint", "prod_kubeconfig", "prod_nodes", "prod_out_of_date"]);
  expect(output.prod_kubeconfig.value).toBe(".kubeup/prod/kubeconfig");
});

test("a provider beside a network on another provider is refused", () => {
  const stack = newStack();
  addCluster(stack, { cluster: { provider: new ProviderSelector(stack, "other", { name: "local" }) } });
  expect(problemsOf(stack)).toEqual([expect.stringContaining("[stack/prod] provider differs from the network's")]);
});

test("a pool in another stack than its cluster is refused", () => {
  const stack = newStack();
  new Minions(new TerraformStack(stack.node.root, "other"), "web", { cluster: addCluster(stack) });
  expect(problemsOf(stack)).toEqual([expect.stringContaining('[other/web] cluster "prod" is in another stack')]);
});

describe("several clusters in a stack", () => {
  function stackOf(...definitions) {
    const stack = newStack();
    definitions.forEach((definition, index) => addCluster(new Construct(stack, `team${index}`), definition));
    return stack;
  }

  test("each has the resources that it would have alone", () => {
    const clusters = [{ provider: { name: "local" } }, { provider: { name: "local" }, cluster: { name: "test" } }];
    const [first, second] = clusters.map((definition) => synth(stackOf(definition)).resource.terraform_data);
    expect(synth(stackOf(...clusters)).resource.terraform_data).toEqual({ ...first, ...second });
  });

  test("they may share a network", () => {
    const stack = newStack();
    const { network } = addCluster(stack, { network: { podCidr: "10.50.0.0/16" } });
    new Master(stack, "second", { cluster: new Cluster(stack, "test", { network, kubernetesVersion: "1.35.0" }) });
    expect(specOf(stack, "test").network.podCidr).toBe("10.50.0.0/16");
  });

  test("two of one name are refused", () => {
    expect(problemsOf(stackOf({}, {}))).toEqual([
      '[stack/team1/prod] another cluster in this stack is named "prod". Give each its own name.',
    ]);
  });

  test("names that run together into one machine name are refused", () => {
    expect(problemsOf(stackOf({ minions: { "eu-master": {} } }, { cluster: { name: "prod-eu" } }))).toEqual([
      '[stack/team1/prod] cluster "prod" also has a machine named "prod-eu-master-1". Rename one of the two pools.',
    ]);
  });
});
