import { type Provider, ProviderRegistry, ProviderSelector } from "cdktf-kubeup";
import { addCluster, newStack, problemsOf, specOf, stackWith } from "../helpers/stacks";

const rack: Provider = {
  name: "rack",
  createInfrastructure: () => ({
    addPool: (scope, pool) => {
      scope.node.addValidation({ validate: () => (pool.cpus === 128 ? ["the rack has no such machine."] : []) });
      return pool.machineNames.map((name) => ({
        name,
        id: `serial-${name}`,
        address: "192.168.0.10",
        externalAddress: "203.0.113.10",
        ssh: { host: `${name}.invalid` },
      }));
    },
  }),
};
ProviderRegistry.register(rack);

function selected(props, fromContext?: string) {
  const stack = newStack(fromContext ? { "kubeup:provider": fromContext } : {});
  return new ProviderSelector(stack, "provider", props).provider.name;
}

test("with nothing given the provider is local", () => expect(selected({})).toBe("local"));
test("a local block alone selects local", () => expect(selected({ local: { engine: "podman" } })).toBe("local"));
test("the context names the provider", () => expect(selected({}, "mock")).toBe("mock"));
test("a name wins over the context", () => expect(selected({ name: "local" }, "mock")).toBe("local"));
test("a provider object wins over the context", () => expect(selected({ provider: rack }, "mock")).toBe("rack"));
test("a registered provider is found by its name", () => expect(selected({ name: "rack" })).toBe("rack"));

test("a built-in provider cannot be replaced", () => {
  expect(() => ProviderRegistry.register({ ...rack, name: "local" })).toThrow('"local" is a built-in provider');
});

test("an unknown name lists the known ones", () => {
  expect(problemsOf(stackWith({ provider: { name: "azure" } }))).toEqual([
    expect.stringMatching(/^\[stack\/provider\] provider "azure" is not known\. Use one of .*local, mock, rack/),
  ]);
});

test("an unknown name in the context is refused too", () => {
  const stack = newStack({ "kubeup:provider": "azure" });
  addCluster(stack, { provider: {} });
  expect(problemsOf(stack)).toEqual([expect.stringContaining('provider "azure" is not known')]);
});

test("an unknown name hides no other mistake and invents none", () => {
  const stack = stackWith({ provider: { name: "azure" }, network: { podCidr: "10.0.0.0/16" }, master: { count: 2 } });
  expect(problemsOf(stack)).toEqual([expect.stringContaining('"azure"'), expect.stringContaining("2 masters")]);
});

test("another provider's block with no name never falls back to local", () => {
  expect(problemsOf(stackWith({ provider: { aws: { region: "eu-west-1" } } as object }))).toEqual([
    expect.stringContaining('settings for aws but no name. Set name, or the context value "kubeup:provider"'),
  ]);
});

test("a name and a provider object that disagree are refused", () => {
  expect(problemsOf(stackWith({ provider: { name: "mock", provider: rack } }))).toEqual([
    '[stack/provider] name "mock" and the provider "rack" are both given. Keep one.',
  ]);
});

test("a team's own provider needs no registration, and its machines reach the spec", () => {
  expect(specOf(stackWith({ provider: { provider: { ...rack, name: "cellar" } } }))).toMatchObject({
    provider: { name: "cellar", machines: "created" },
    apiEndpoint: "https://203.0.113.10:6443",
    machines: { "prod-master-1": { id: "serial-prod-master-1", address: "192.168.0.10" } },
  });
});

test("its validations are listed with the library's", () => {
  expect(problemsOf(stackWith({ provider: { provider: rack }, master: { count: 2, cpus: 128 } }))).toEqual([
    expect.stringContaining("2 masters"),
    "[stack/master] the rack has no such machine.",
  ]);
});
