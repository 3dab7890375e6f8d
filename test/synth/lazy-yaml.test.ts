import { App, Testing } from "cdktf";
import { AwsStack } from "../../stacks/aws";
import { GceStack } from "../../stacks/gce";
import { scratchFolder } from "../helpers/scratch";

jest.mock("yaml", () => {
  throw new Error("The YAML parser was loaded");
});

test.each([AwsStack, GceStack])("%p synthesizes its manifests without the YAML parser", (Stack) => {
  expect(Testing.synth(new Stack(new App({ outdir: scratchFolder() }), "stack"))).toContain("CSIDriver");
});
