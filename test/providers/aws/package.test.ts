import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "../../helpers/scratch";

const ROOT = resolve(__dirname, "../../..");

const APP = `
const { App, TerraformStack } = require("cdktf");
const { Cluster, Master, Network, ProviderSelector } = require("./lib");
const app = new App();
const stack = new TerraformStack(app, "stack");
const provider = new ProviderSelector(stack, "provider", { name: "aws", aws: { region: "eu-west-1" } });
const network = new Network(stack, "network", { provider, adminCidrs: ["203.0.113.0/24"] });
new Master(stack, "master", { cluster: new Cluster(stack, "prod", { network, kubernetesVersion: "1.34.3" }) });
app.synth();`;

test("without the AWS package, synth says how to install it", () => {
  const cwd = scratchFolder();
  for (const name of ["lib", "package.json"]) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  mkdirSync(join(cwd, "node_modules", "@cdktf"), { recursive: true });
  const others = readdirSync(join(ROOT, "node_modules")).filter((name) => name !== "@cdktf");
  for (const name of [...others, "@cdktf/provider-null"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  }

  const { status, stderr } = spawnSync(process.execPath, ["--require", "tsx/cjs", "--eval", APP], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  expect(stderr).toContain("found 1 problem:\n  - [stack/prod] this provider needs the package @cdktf/provider-aws");
  expect(stderr).toContain("Run: npm install @cdktf/provider-aws@21.22.1");
  expect(status).toBe(1);
});
