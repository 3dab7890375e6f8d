import { takeInput } from "../../lib/cli/hooks/protocol";
import type { Spec } from "../../lib/spec/schema";
import { sha256 } from "../../lib/support/digest";
import { Project, succeeded } from "../helpers/project";
import { cluster, simulatedProvider } from "./stacks";

/** Deploys a machine whose proxyCommand is the JavaScript `expression`, and returns what the apply hook was given. */
async function received(expression: string) {
  const project = new Project(`
    const token = new cdktf.TerraformVariable(stack, "word", { default: "resolved" }).stringValue;
    ${cluster({ provider: simulatedProvider(`{ proxyCommand: ${expression} }`) })}`);
  project.write(
    "record.js",
    `const input = Object.entries(process.env).filter(([name]) => name.startsWith("KUBEUP_INPUT_"));
    if (process.argv[1] === "apply") require("fs").writeFileSync(__dirname + "/input.json", JSON.stringify(input));`,
  );
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(project.path("record.js"))}`;
  try {
    succeeded(await project.apply());
    const variables: [string, string][] = JSON.parse(project.read("input.json"));
    const { spec } = takeInput(Object.fromEntries(variables)) as { spec: Spec };
    const packedLength = variables.reduce((sum, [, value]) => sum + value.length, 0);
    return { text: spec.machines["demo-master-1"]?.ssh.proxyCommand, packedLength };
  } finally {
    project.remove();
  }
}

test("awkward text reaches the hook unchanged, also on both sides of a token", async () => {
  const pieces = ["${x}", "%{x}", "$${x}", "%%{ if }", "$", "%", "{", "}", "\\", "\\n", '"', "'", "\r\n", "${", "é"];
  const { text } = await received(`${JSON.stringify(pieces)}.map((piece) => piece + token + piece).join(" ")`);
  expect(text).toBe(pieces.map((piece) => `${piece}resolved${piece}`).join(" "));
});

test("a spec too large for one environment variable reaches the hook", async () => {
  const incompressible = Array.from({ length: 4000 }, (_, index) => sha256(String(index))).join("");
  const { text, packedLength } = await received(JSON.stringify(incompressible));
  expect(packedLength).toBeGreaterThan(128 * 1024);
  expect(text).toBe(incompressible);
});
