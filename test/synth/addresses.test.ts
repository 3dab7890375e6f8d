import { Construct } from "constructs";
import { addCluster, newStack, specOf, stackWith, synth } from "../helpers/stacks";

describe.each(["mock", "local"])("on %s", (name) => {
  const provider = { name };
  const [api, db, web] = [{ count: 2 }, { count: 1 }, { count: 3 }];

  test("moving a cluster into wrapper constructs changes nothing", () => {
    const wrapped = newStack();
    addCluster(new Construct(new Construct(wrapped, "Platform"), "Europe"), { provider, minions: { web } });
    expect(synth(wrapped)).toEqual(synth(stackWith({ provider, minions: { web } })));
  });

  test("a named pool's construct id changes nothing", () => {
    const renamed = stackWith({ provider, minions: { FrontEnd: { ...web, name: "web" } } });
    expect(synth(renamed)).toEqual(synth(stackWith({ provider, minions: { web } })));
  });

  test("the order of pools changes nothing", () => {
    const reversed = stackWith({ provider, minions: { web, db, api } });
    expect(synth(reversed)).toEqual(synth(stackWith({ provider, minions: { api, db, web } })));
  });

  test("deleting the middle pool of three leaves the other machines and every resource block", () => {
    const before = stackWith({ provider, minions: { api, db, web } });
    const after = stackWith({ provider, minions: { api, web } });
    expect(specOf(after).machines).toEqual({ ...specOf(before).machines, "prod-db-1": undefined });
    expect(Object.keys(synth(after).resource.terraform_data)).toEqual(
      Object.keys(synth(before).resource.terraform_data),
    );
  });
});
