import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "../../helpers/scratch";

const ROOT = resolve(__dirname, "../../..");

const appOn = (provider: object) => `
const { App, TerraformStack } = require("cdktf");
const { Cluster, Master, Network, ProviderSelector } = require("./lib");
const app = new App();
const stack = new TerraformStack(app, "stack");
const provider = new ProviderSelector(stack, "provider", ${JSON.stringify(provider)});
const network = new Network(stack, "network", { provider, adminCidrs: ["203.0.113.0/24"] });
new Master(stack, "master", { cluster: new Cluster(stack, "prod", { network, kubernetesVersion: "1.34.3" }) });
app.synth();`;

test.each([
  ["@cdktf/provider-aws", "21.22.1", { name: "aws", aws: { region: "eu-west-1" } }],
  ["@cdktf/provider-google", "16.11.2", { name: "gce", gce: { project: "acme", zones: ["europe-west1-b"] } }],
])("without %s, synth says how to install it", (wanted, version, provider) => {
  const cwd = scratchFolder();
  for (const name of ["lib", "package.json"]) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  mkdirSync(join(cwd, "node_modules", "@cdktf"), { recursive: true });
  const others = readdirSync(join(ROOT, "node_modules")).filter((name) => name !== "@cdktf");
  for (const name of [...others, "@cdktf/provider-null"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  }

  const { status, stderr } = spawnSync(process.execPath, ["--require", "tsx/cjs", "--eval", appOn(provider)], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  expect(stderr).toContain(`found 1 problem:\n  - [stack/prod] this provider needs the package ${wanted}`);
  expect(stderr).toContain(`Run: npm install ${wanted}@${version}`);
  expect(status).toBe(1);
});
