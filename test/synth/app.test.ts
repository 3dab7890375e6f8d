import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratchFolder } from "../helpers/scratch";

function runApp(masters: number, env = {}, nodeOptions: string[] = []) {
  const cwd = scratchFolder();
  const args = [...nodeOptions, "--require", require.resolve("tsx/cjs"), join(__dirname, "app.ts"), String(masters)];
  const result = spawnSync(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env }, encoding: "utf8" });
  return { ...result, cwd, output: () => readFileSync(join(cwd, "out/stacks/stack/cdk.tf.json"), "utf8") };
}

let first: ReturnType<typeof runApp>;
beforeAll(() => {
  first = runApp(3);
});

test("a valid app synthesizes without a warning", () => {
  expect(first).toMatchObject({ status: 0, stderr: "" });
});

test("another folder, environment and year give the same bytes", () => {
  const env = { HOME: scratchFolder(), USER: "other", TZ: "Asia/Tokyo", LC_ALL: "tr_TR.UTF-8", KUBEUP_OFFLINE: "1" };
  const later = runApp(3, env, ["--require", join(__dirname, "late-clock.js")]);
  expect(later.output()).toBe(first.output());
});

test("the output holds no absolute path", () => {
  for (const path of [first.cwd, resolve(__dirname, "../.."), process.execPath]) {
    expect(first.output()).not.toContain(path);
  }
  expect(first.output()).not.toMatch(/"\/\w/);
});

test("the root loads no cloud package, no zod and nothing that runs at deploy time", () => {
  const loaded = first.stdout.split("\n");
  const unwanted = /node_modules\/(@cdktf\/provider-(aws|google)|zod)\//;
  const deployTime = ["engine", "drivers", "cli", "setup"].map((name) => resolve(__dirname, "../../lib", name));
  expect(loaded).toContain(resolve(__dirname, "../../lib/index.ts"));
  expect(loaded.filter((path) => unwanted.test(path) || deployTime.some((folder) => path.startsWith(folder)))).toEqual(
    [],
  );
});

test("a mistake ends the app with its message and no stack trace", () => {
  const { status, stderr } = runApp(2);
  expect(status).toBe(1);
  expect(stderr).toContain("cdktf-kubeup found 2 problems:\n  - [stack/local] 2 masters");
  expect(stderr).not.toMatch(/^\s+at /m);
});
