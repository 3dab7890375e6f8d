import { gzipSync } from "node:zlib";
import { takeInput } from "../../../lib/cli/hooks/protocol";

test("a provisioner's input is joined in numeric order and leaves the environment", () => {
  const chunks = [...gzipSync('{"node":"demo-web-1"}').toString("base64")];
  const environment = { HOME: "/", ...Object.fromEntries(chunks.map((text, n) => [`KUBEUP_INPUT_${n}`, text])) };
  expect(takeInput(environment)).toEqual({ node: "demo-web-1" });
  expect(environment).toEqual({ HOME: "/" });
});

test("a hook run by hand says whom it is for", () => {
  expect(() => takeInput({})).toThrow("Hooks are for Terraform to run.");
});
