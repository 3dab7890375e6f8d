import { problemsOf, stackWith, synth } from "../helpers/stacks";

const local = (definition = {}, options = {}) =>
  stackWith({ provider: { name: "local", local: options }, ...definition });

test("the driver is told the engine and the node range", () => {
  const { resource } = synth(local({ network: { nodeCidr: "10.7.0.0/24" } }, { engine: "podman" }));
  expect(resource.terraform_data.kubeup_prod_network.input).toMatchObject({
    driver: "containers",
    nodeCidr: "10.7.0.0/24",
    settings: { engine: "podman" },
  });
});

test("a larger pool adds no resource block", () => {
  const blocks = (count) => Object.keys(synth(local({ minions: { web: { count } } })).resource.terraform_data);
  expect(blocks(50)).toEqual(blocks(1));
});

test("an unknown engine is refused", () => {
  expect(problemsOf(local({}, { engine: "lxc" }))).toEqual([
    '[stack/prod] local.engine "lxc" is not known. Use "docker" or "podman".',
  ]);
});

test("its settings are not read when another provider is selected", () => {
  expect(problemsOf(stackWith({ provider: { name: "mock", local: { engine: "lxc" as never } } }))).toEqual([]);
});

test.each([
  ["10.7.0.0/28", 5, "Use a /24 or wider."],
  ["10.7.0.0/16", 245, "Use fewer."],
])("%s holds %d minions and no more", (nodeCidr, capacity, fix) => {
  const problems = (count) => problemsOf(local({ network: { nodeCidr }, minions: { web: { count } } }));
  expect(problems(capacity)).toEqual([]);
  expect(problems(capacity + 1)).toEqual([expect.stringContaining(`this one has ${capacity + 1}. ${fix}`)]);
});
