import { portsOf } from "../../../lib/engine/preflight/ports";
import { portRules } from "../../../lib/providers/cloud/ports";

const dialled = portsOf({ isMaster: true }).filter(({ from }) => from);

test.each(dialled)("the firewall lets preflight reach $user on $port", ({ port, on, from }) => {
  const matching = portRules("flannel").filter(
    ({ protocol, ports }) => protocol === "tcp" && ports[0] <= port && port <= ports[1],
  );
  expect(matching).toMatchObject([{ to: on, from: expect.stringMatching(`nodes|${from}`) }]);
});
