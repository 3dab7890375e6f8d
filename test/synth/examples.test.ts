import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "../helpers/scratch";

const ROOT = resolve(__dirname, "../..");
const EXAMPLES = readdirSync(join(ROOT, "stacks"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replace(/\.ts$/, ""))
  .filter((name) => name !== "main");

function runExample(variables: Record<string, string>) {
  const output = scratchFolder();
  const env = { PATH: process.env.PATH, CDKTF_OUTDIR: output, ...variables };
  const result = spawnSync(process.execPath, ["--import", "tsx", "stacks/main.ts"], {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });
  return {
    ...result,
    stacks: () => readdirSync(join(output, "stacks")),
    document: (stack) => JSON.parse(readFileSync(join(output, "stacks", stack, "cdk.tf.json"), "utf8")),
  };
}

test("the default is the local example, alone and without a warning", () => {
  const example = runExample({});
  expect(example).toMatchObject({ status: 0, stderr: "" });
  expect(example.stacks()).toEqual(["local"]);
});

test("NUM_MINIONS and INSTANCE_PREFIX give kube-up's hostnames", () => {
  const example = runExample({ KUBERNETES_PROVIDER: "vagrant", NUM_MINIONS: "2", INSTANCE_PREFIX: "dev" });
  expect(Object.keys(example.document("vagrant").locals.kubeup_dev_requests)).toEqual([
    "dev-master-1",
    "dev-minion-1",
    "dev-minion-2",
  ]);
});

test("an unknown provider is told the known ones", () => {
  expect(runExample({ KUBERNETES_PROVIDER: "azure" })).toMatchObject({
    status: 3,
    stderr: `KUBERNETES_PROVIDER "azure" is not known. Use one of ${EXAMPLES.join(", ")}.\n`,
  });
});
