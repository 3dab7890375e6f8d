import { App } from "cdktf";
import { Snapshot } from "cdktf-kubeup/testing";
import { EXAMPLE_STACKS } from "../../tools/records/examples";
import { scratchFolder } from "../helpers/scratch";

// The examples read kube-up's variables.
beforeAll(() => void jest.replaceProperty(process, "env", {}));

// The clouds' resources and add-ons take a thousand lines, and have tests of their own.
test.each(Object.keys(EXAMPLE_STACKS))("the %s example", (name) => {
  const stack = new EXAMPLE_STACKS[name](new App({ outdir: scratchFolder() }), name);
  expect(Snapshot.of(stack, { releases: false, terraform: !["aws", "gce"].includes(name) })).toMatchSnapshot();
});
