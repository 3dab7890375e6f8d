import { changedSettings, machineSettings, unsafeEdits } from "../../lib/spec/edits";
import { specOf } from "../engine/surveys";
import { sampleSpec, specWith } from "../helpers/specs";

const refusals = (changes) => unsafeEdits(sampleSpec(), specWith(changes));
const machineRefusals = (changes) => changedSettings(machineSettings(sampleSpec()), machineSettings(specWith(changes)));

test.each([
  ["no edit", {}],
  ["a v before the version", { kubernetesVersion: "v1.34.3" }],
  ["the next minor", { kubernetesVersion: "1.35.0" }],
  ["a patch with more digits", { kubernetesVersion: "1.34.10" }],
  ["a label", { "pools.web.labels": { tier: "web" } }],
  ["fewer minions", { "pools.web.machines": [] }],
  ["a replaced minion", { "machines.prod-web-1.generation": 1 }],
  ["more masters", { "pools.master.machines": ["prod-master-1", "prod-master-2", "prod-master-3"] }],
])("%s is safe", (_, changes) => {
  expect([...refusals(changes), ...machineRefusals(changes)]).toEqual([]);
});

test.each([
  [{ kubernetesVersion: "1.36.0" }, "Deploy a release of 1.35 first"],
  [{ kubernetesVersion: "1.34.2" }, 'cannot go back from "1.34.3" to "1.34.2"'],
  [{ "network.podCidr": "10.50.0.0/16" }, 'podCidr cannot change from "10.244.0.0/16" to "10.50.0.0/16"'],
  [{ "network.serviceCidr": "10.50.0.0/16" }, 'serviceCidr cannot change from "10.96.0.0/12"'],
  [{ "network.podNetwork": "none" }, 'podNetwork cannot change from "routed" to "none"'],
  [{ "pools.master.machines": ["prod-control-1"] }, "every master (prod-master-1) would be removed"],
  [{ "pools.master.roles": ["minion"] }, "every master (prod-master-1) would be removed"],
  [{ "machines.prod-master-1.generation": 1 }, "Add masters in one deploy"],
])("%j is refused on a running cluster", (changes, message) => {
  expect(refusals(changes)).toEqual([expect.stringContaining(message)]);
});

test("machines keep their provider and node range", () => {
  expect(machineRefusals({ "provider.name": "local", "network.nodeCidr": undefined })).toEqual([
    expect.stringContaining('provider cannot change from "mock" to "local"'),
    expect.stringContaining('nodeCidr cannot change from "10.0.0.0/16"'),
  ]);
});

test("null in the state is the same as unset", () => {
  expect(changedSettings({ nodeCidr: null as never }, { nodeCidr: undefined })).toEqual([]);
});

test("an upgrade that never succeeded can be taken back", () => {
  expect(unsafeEdits(specWith({ kubernetesVersion: "1.35.0" }), sampleSpec(), "1.34.3")).toEqual([]);
});

describe("of three masters", () => {
  const replacing = (...numbers) => {
    const spec = specOf(3, 1);
    for (const number of numbers) spec.machines[`prod-master-${number}`].generation = 1;
    return spec;
  };

  test("one can be replaced, or two removed", () => {
    expect([replacing(1), specOf(1, 1)].flatMap((wanted) => unsafeEdits(specOf(3, 1), wanted))).toEqual([]);
  });

  test.each([
    [replacing(1, 3), "Replace one in each deploy"],
    [{ ...replacing(1), kubernetesVersion: "1.35.0" }, "the version in another"],
  ])("more at once is refused: %#", (wanted, message) => {
    expect(unsafeEdits(specOf(3, 1), wanted)).toEqual([expect.stringContaining(message)]);
  });
});

test("one pool cannot be swapped for another, unless its machines stay", () => {
  const renamed = sampleSpec();
  renamed.pools = { master: renamed.pools.master, front: renamed.pools.web };
  const swapped = JSON.parse(JSON.stringify(renamed).replaceAll("prod-web", "prod-front"));
  expect(unsafeEdits(sampleSpec(), renamed)).toEqual([]);
  expect(unsafeEdits(sampleSpec(), swapped)).toEqual([
    expect.stringContaining("Add the new pool and deploy, then remove the old one"),
  ]);
});

describe("with an Etcd", () => {
  const edited = (masters, members, ...replaced) => {
    const spec = specOf(masters, 1, members);
    for (const name of replaced) spec.machines[`prod-${name}`].generation = 1;
    return spec;
  };
  const alsoMaster = edited(1, 1);
  alsoMaster.pools.master.machines.push("prod-etcd-1");

  test.each([
    ["growing", edited(1, 1), edited(1, 3)],
    ["shrinking", edited(1, 3), edited(1, 1)],
    ["replacing one member", edited(1, 3), edited(1, 3, "etcd-1")],
    ["replacing one of two masters", edited(2, 1), edited(2, 1, "master-1")],
  ])("%s is safe", (_case, deployed, wanted) => expect(unsafeEdits(deployed, wanted)).toEqual([]));

  test.each([
    [edited(3, 0), edited(3, 3), "cannot move from the masters to machines of its own"],
    [edited(3, 3), edited(3, 0), "Put the Etcd back"],
    [edited(1, 1), edited(1, 1, "etcd-1"), "every etcd member (prod-etcd-1) would be removed or replaced"],
    [edited(1, 1), alsoMaster, "every etcd member (prod-etcd-1) would be removed or replaced"],
    [edited(1, 3), edited(1, 3, "master-1"), "and the cluster's keys with them"],
    [edited(1, 3), edited(1, 3, "etcd-1", "etcd-2"), "etcd members prod-etcd-1, prod-etcd-2 would be replaced at once"],
    [edited(3, 3), edited(3, 3, "etcd-1", "master-1"), "Replace one in each deploy"],
    [edited(1, 1), { ...edited(1, 3), kubernetesVersion: "1.35.0" }, "Change the etcd members in one deploy"],
  ])("an unsafe edit is refused: %#", (deployed, wanted, message) => {
    expect(unsafeEdits(deployed, wanted)).toEqual([expect.stringContaining(message)]);
  });
});
