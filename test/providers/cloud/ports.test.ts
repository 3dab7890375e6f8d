import { portsOf } from "../../../lib/engine/preflight/ports";
import { ETCD_RULES, portRules } from "../../../lib/providers/cloud/ports";

const LAYOUTS = {
  stacked: { rules: portRules("flannel"), groupOf: (group) => (group === "etcd" ? "masters" : group) },
  external: {
    rules: [...portRules("flannel"), ...ETCD_RULES.map((rule) => ({ ...rule, to: "etcd" }))],
    groupOf: (group) => group,
  },
};

const dialled = portsOf({ isMaster: true, holdsEtcd: true, roles: ["master"] }).flatMap((use) =>
  (use.from ?? []).map((from) => ({ ...use, from })),
);

describe.each(Object.entries(LAYOUTS))("with %s etcd", (_layout, { rules, groupOf }) => {
  test.each(dialled)("the firewall lets preflight reach $user on $port from the $from", ({ port, on, from }) => {
    const sources = rules
      .filter(
        ({ protocol, ports, to }) => protocol === "tcp" && ports[0] <= port && port <= ports[1] && to === groupOf(on),
      )
      .map((rule) => rule.from);
    expect(sources).toContainEqual(expect.stringMatching(`nodes|${groupOf(from)}`));
  });
});
