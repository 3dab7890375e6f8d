import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Project, succeeded } from "../helpers/project";
import { planText } from "../readers/kismatic/plans";

const MODULES = join(__dirname, "..", "..", "node_modules");
const project = new Project();

const PLANS = {
  new: planText("new"),
  old: planText("old"),
  // What the other two leave out: a copied file, a runtime of one's own, Weave, and etcd on one of two masters.
  other: JSON.stringify({
    cluster: { kubelet: { option_overrides: { "pod-max-pids": "${1 + 1} %{x}" } } },
    docker: { disable: true },
    add_ons: { cni: { provider: "weave" }, dns: { disable: true } },
    additional_files: [{ hosts: ["all"], source: project.path("cdktf.json"), destination: "/srv/" }],
    master: { nodes: [1, 2].map((n) => ({ host: `m${n}`, ip: `10.0.0.${n}`, labels: { rack: `r${n}` } })) },
    worker: { nodes: [{ host: "m2", ip: "10.0.0.2" }] },
  }),
};
const AGES = Object.keys(PLANS);

afterAll(() => project.remove());

test("the stacks of full plans type-check and synthesize, with no password", async () => {
  for (const [age, text] of Object.entries(PLANS)) {
    project.write(`${age}.yaml`, text);
    project.write(`${age}.ts`, succeeded(await project.kubeup("import", `${age}.yaml`)).stdout);
  }
  symlinkSync(join(MODULES, "@types"), project.path("node_modules", "@types"));
  const options = ["--strict", "--noUnusedLocals", "--skipLibCheck", "--types", "node", "--module", "node16"];
  succeeded(await project.run(join(MODULES, ".bin", "tsc"), [...options, ...AGES.map((age) => `${age}.ts`)]));

  project.define(AGES.map((age) => `new (require("./${age}.js").ClusterStack)(app, "${age}");`).join("\n"));
  succeeded(await project.run("node", ["main.js"]));
  const synthesized = (age) => readFileSync(project.path("cdktf.out", "stacks", age, "cdk.tf.json"), "utf8");
  for (const age of AGES) expect(synthesized(age)).not.toContain("hunter2");
  expect(synthesized("new")).toContain("REGISTRY_PASSWORD");
  expect(synthesized("new")).toContain('${file(\\"/home/ops/registry-ca.crt\\")}');
  expect(synthesized("other")).not.toContain("${1 + 1}");
});
