import { takeInput } from "../../lib/cli/hooks/protocol";
import type { Spec } from "../../lib/spec/schema";
import { sha256 } from "../../lib/support/digest";
import { Project, STACK, succeeded } from "../helpers/project";
import { cluster, simulatedProvider } from "./stacks";

/** Deploys the source, and returns what the apply hook was given and what the stack declared. */
async function deployed(source: string, ...flags: string[]) {
  const project = new Project(source);
  project.write(
    "record.js",
    `const input = Object.entries(process.env).filter(([name]) => name.startsWith("KUBEUP_INPUT_"));
    if (process.argv[1] === "apply") require("fs").writeFileSync(__dirname + "/input.json", JSON.stringify(input));`,
  );
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(project.path("record.js"))}`;
  try {
    const { text: output } = succeeded(await project.apply(...flags));
    const variables: [string, string][] = JSON.parse(project.read("input.json"));
    const { spec } = takeInput(Object.fromEntries(variables)) as { spec: Spec };
    const { resource } = JSON.parse(project.read(`cdktf.out/stacks/${STACK}/cdk.tf.json`));
    const packedLength = variables.reduce((sum, [, value]) => sum + value.length, 0);
    return { spec, declared: resource.terraform_data.kubeup_demo_spec.input, packedLength, output };
  } finally {
    project.remove();
  }
}

/** What arrives of a machine's proxyCommand, which is the JavaScript `expression`. */
async function received(expression: string) {
  const { spec, packedLength } = await deployed(`
    const token = new cdktf.TerraformVariable(stack, "word", { default: "resolved" }).stringValue;
    ${cluster({ provider: simulatedProvider(`{ proxyCommand: ${expression} }`) })}`);
  return { text: spec.machines["demo-master-1"]?.ssh.proxyCommand, packedLength };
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

test("the spec of 500 nodes reaches the engine intact", async () => {
  const pools = { web: { count: 400, labels: { tier: "web" } }, batch: { count: 97 } };
  // Terraform rewrites its whole state for each instance that it makes, and the spec passes through none of those.
  const { spec, declared, output } = await deployed(
    `${cluster({ network: { podCidr: "10.128.0.0/11" }, master: { count: 3 }, pools })}
    stack.addOverride("resource.terraform_data.kubeup_demo_member.for_each", "\${{}}");`,
    "-target=null_resource.kubeup_demo_apply",
  );
  expect(Object.keys(spec.machines)).toHaveLength(500);
  const id = expect.stringMatching(/^[\da-f-]{36}$/);
  const machines = Object.entries<object>(declared.machines).map(([name, machine]) => [name, { ...machine, id }]);
  expect(spec).toEqual({ ...declared, uid: id, machines: Object.fromEntries(machines) });
  expect(output).toContain("Applied demo on 500 simulated machines.");
});
