import { App } from "cdktf";
import { AwsStack } from "../../stacks/aws";
import { GceStack } from "../../stacks/gce";
import { scratchFolder } from "../helpers/scratch";
import { specOf } from "../helpers/stacks";

jest.mock("yaml", () => {
  throw new Error("The YAML parser was loaded");
});

test.each([
  ["aws", AwsStack],
  ["gce", GceStack],
])("the %s example synthesizes its manifests without the YAML parser", (name, Stack) => {
  const { releases } = specOf(new Stack(new App({ outdir: scratchFolder() }), "stack"), name);
  expect(JSON.stringify(releases)).toContain("CSIDriver");
});
