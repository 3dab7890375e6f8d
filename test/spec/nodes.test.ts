import { nodesOf } from "../../lib/spec/nodes";
import { sampleSpec, specWith } from "../helpers/specs";

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
const node = (name, changes = {}) => nodesOf(specWith(changes)).find((candidate) => candidate.name === name);

test("masters come first, and numbers sort as numbers", () => {
  const spec = sampleSpec();
  for (const name of ["prod-web-10", "prod-api-1"]) {
    spec.machines[name] = spec.machines["prod-web-1"];
    spec.pools.web.machines.push(name);
  }
  expect(nodesOf(spec).map(({ name }) => name)).toEqual([
    "prod-master-1",
    "prod-api-1",
    "prod-web-1",
    "prod-web-2",
    "prod-web-10",
  ]);
});

test("a master is labelled and keeps ordinary pods off", () => {
  expect(node("prod-master-1")).toMatchObject({
    isMaster: true,
    labels: { [CONTROL_PLANE]: "" },
    taints: [{ key: CONTROL_PLANE, effect: "NoSchedule" }],
  });
});

test("a minion has its pool's labels, its role and its zone", () => {
  expect(node("prod-web-1", { "pools.web.labels": { tier: "web" }, "machines.prod-web-1.zone": "b" })?.labels).toEqual({
    "cdktf-kubeup/pool": "web",
    "node-role.kubernetes.io/worker": "",
    "topology.kubernetes.io/zone": "b",
    tier: "web",
  });
});

test("a machine in a master pool and a minion pool is a schedulable master", () => {
  expect(node("prod-master-1", { "pools.web.machines.2": "prod-master-1" })).toMatchObject({
    roles: ["master", "minion"],
    labels: { "cdktf-kubeup/pool": "web" },
    taints: [],
  });
});
