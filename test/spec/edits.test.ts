import { changedSettings, machineSettings, unsafeEdits } from "../../lib/spec/edits";
import { sampleSpec, specWith } from "../helpers/specs";

const refusals = (changes) => unsafeEdits(sampleSpec(), specWith(changes));
const machineRefusals = (changes) => changedSettings(machineSettings(sampleSpec()), machineSettings(specWith(changes)));

test.each([
  ["no edit", {}],
  ["a v before the version", { kubernetesVersion: "v1.34.3" }],
  ["a label", { "pools.web.labels": { tier: "web" } }],
  ["fewer minions", { "pools.web.machines": [] }],
  ["a replaced minion", { "machines.prod-web-1.generation": 1 }],
  ["more masters", { "pools.master.machines": ["prod-master-1", "prod-master-2", "prod-master-3"] }],
])("%s is safe", (_, changes) => {
  expect([...refusals(changes), ...machineRefusals(changes)]).toEqual([]);
});

test.each([
  [{ kubernetesVersion: "1.35.0" }, 'kubernetesVersion cannot change from "1.34.3" to "1.35.0"'],
  [{ "network.podCidr": "10.50.0.0/16" }, 'podCidr cannot change from "10.244.0.0/16" to "10.50.0.0/16"'],
  [{ "network.serviceCidr": "10.50.0.0/16" }, 'serviceCidr cannot change from "10.96.0.0/12"'],
  [{ "network.podNetwork": "none" }, 'podNetwork cannot change from "routed" to "none"'],
  [{ "pools.master.machines": ["prod-control-1"] }, "master prod-master-1 would be removed"],
  [{ "pools.master.roles": ["minion"] }, "master prod-master-1 would be removed"],
  [{ "machines.prod-master-1.generation": 1 }, "Put its generation back to 0."],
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
