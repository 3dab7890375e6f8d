import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { cachePath, clusterPath, packagedFile, projectRoot, resolveUserPath } from "../../lib/support/paths";
import { scratchFolder } from "../helpers/scratch";

function runningIn(cwd: string, env = {}) {
  jest.spyOn(process, "cwd").mockReturnValue(cwd);
  jest.replaceProperty(process, "env", env);
}

afterEach(() => jest.restoreAllMocks());

test("a hook in a stack's folder finds the project above it", () => {
  const project = scratchFolder();
  const stack = join(project, "cdktf.out/stacks/local");
  mkdirSync(stack, { recursive: true });
  writeFileSync(join(project, "cdktf.json"), "{}");
  runningIn(stack);
  expect(clusterPath("prod", "kubeconfig")).toBe(join(project, ".kubeup/prod/kubeconfig"));
});

test("outside any project the current folder stands in", () => {
  const folder = scratchFolder();
  runningIn(folder);
  expect(projectRoot()).toBe(folder);
});

test("a user's path is from the project, from the home folder or absolute", () => {
  runningIn(scratchFolder(), { KUBEUP_PROJECT: "/project" });
  expect(["keys/a", "~/a", "/a"].map(resolveUserPath)).toEqual(["/project/keys/a", join(homedir(), "a"), "/a"]);
});

test("the cache follows XDG_CACHE_HOME", () => {
  runningIn(scratchFolder(), { XDG_CACHE_HOME: "/cache" });
  expect(cachePath("bundles")).toBe("/cache/kubeup/bundles");
});

test("packaged files are found under lib", () => {
  expect(existsSync(packagedFile("drivers", "containers", "image", "Containerfile"))).toBe(true);
});
