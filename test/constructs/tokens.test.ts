import { type TerraformVariable, Token } from "cdktf";
import { addCluster, type Definition, newStack, problemsOf, specOf, variable } from "../helpers/stacks";

type Define = (input: TerraformVariable) => Definition;

const web = (props): Definition => ({ minions: { web: props } });
const X = "${var.x}";

describe.each(["mock", "local"])("on %s", (name) => {
  function stackUsing(define: Define) {
    const stack = newStack();
    addCluster(stack, { provider: { name }, ...define(variable(stack, "x")) });
    return stack;
  }

  test.each<[string, Define]>([
    ["kubernetesVersion", (x) => ({ cluster: { kubernetesVersion: x.stringValue } })],
    ["network.nodeCidr", (x) => ({ network: { nodeCidr: x.stringValue } })],
    ["network.podCidr", (x) => ({ network: { podCidr: x.stringValue } })],
    ["network.serviceCidr", (x) => ({ network: { serviceCidr: x.stringValue } })],
    ["network.dns", (x) => ({ network: { dns: x.stringValue as never } })],
    ["pools.master.cpus", (x) => ({ master: { cpus: x.numberValue } })],
    ["pools.web.memoryMiB", (x) => web({ memoryMiB: x.numberValue })],
    ["pools.web.diskSizeGiB", (x) => web({ diskSizeGiB: x.numberValue })],
    ["pools.web.labels", (x) => web({ labels: Token.asStringMap(x.value) })],
    ["pools.web.labels.tier", (x) => web({ labels: { tier: x.stringValue } })],
    ["pools.web.taints", (x) => web({ taints: x.value })],
    ["pools.web.taints.0", (x) => web({ taints: [x.value] })],
    ["pools.web.taints.0.key", (x) => web({ taints: [{ key: x.stringValue, effect: "NoSchedule" }] })],
    ["pools.web.taints.0.effect", (x) => web({ taints: [{ key: "gpu", effect: x.stringValue }] })],
  ])("a token reaches the spec's %s", (path, define) => {
    expect(specOf(stackUsing(define))).toHaveProperty(path, X);
  });

  test("a label's key may hold a token", () => {
    const stack = stackUsing((x) => web({ labels: { [`acme.com/${x.stringValue}`]: "yes" } }));
    expect(specOf(stack).pools.web.labels).toEqual({ [`acme.com/${X}`]: "yes" });
  });

  test("adminCidrs may be a token or hold one", () => {
    expect(problemsOf(stackUsing((x) => ({ network: { adminCidrs: x.listValue } })))).toEqual([]);
    expect(problemsOf(stackUsing((x) => ({ network: { adminCidrs: [`${x.stringValue}/32`] } })))).toEqual([]);
  });

  test("a token hides no mistake beside it", () => {
    const stack = stackUsing((x) => web({ labels: { tier: x.stringValue, zone: "a b" } }));
    expect(problemsOf(stack)).toEqual([expect.stringContaining('"a b"')]);
  });

  test.each<[string, Define]>([
    ["the provider's name", (x) => ({ provider: { name: x.stringValue } })],
    ["a cluster's name", (x) => ({ cluster: { name: x.stringValue } })],
    ["the pod network", (x) => ({ network: { podNetwork: x.stringValue as never } })],
    ["a pool's name", (x) => web({ name: x.stringValue })],
    ["a count", (x) => ({ master: { count: x.numberValue } })],
    ["a generation", (x) => web({ generations: { "prod-web-1": x.numberValue } })],
    ["the generations", (x) => web({ generations: Token.asNumberMap(x.value) })],
  ])("%s must be known at synth", (_, define) => {
    expect(problemsOf(stackUsing(define))).toEqual([expect.stringContaining("cannot be a token. Give a plain value.")]);
  });
});
