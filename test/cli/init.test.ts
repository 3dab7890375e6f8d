import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "@swc/core";
import { Snapshot } from "cdktf-kubeup/testing";
import { writeProject } from "../../lib/cli/init/project";
import { projectSources, STARTERS } from "../../lib/cli/init/sources";
import { ProviderRegistry } from "../../lib/providers/registry";
import { scratchFolder } from "../helpers/scratch";
import { newStack } from "../helpers/stacks";

const choices = { provider: "local", name: "shop", kubernetesVersion: "1.35.0" };

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return { folder, read: (name: string) => readFileSync(join(folder, name), "utf8") };
}

test("every provider has a starter", () => {
  expect(Object.keys(STARTERS).sort()).toEqual(ProviderRegistry.names());
});

test.each(Object.keys(STARTERS))("the stack for %s synthesizes, and each of its variables is explained", (provider) => {
  const source = projectSources({ ...choices, provider })["stack.ts"];
  const { code } = transformSync(source, {
    jsc: { parser: { syntax: "typescript" }, target: "es2022" },
    module: { type: "commonjs" },
  });
  const exported = { ClusterStack: undefined };
  new Function("exports", "require", code)(exported, require);
  const snapshot = Snapshot.of(new exported.ClusterStack(newStack().node.root, "shop"), { releases: false });
  expect(snapshot).toMatch(new RegExp(`Cluster shop.*kubernetesVersion: 1.35.0.*name: ${provider}`, "s"));
  const variables = [...snapshot.matchAll(/^ {2}(\w+): \{type: string\}/gm)].map(([, name]) => name);
  expect(variables).toEqual(Object.keys(STARTERS[provider].variables ?? {}).sort());
});

test("a project depends on its own cloud's package alone", () => {
  const cloudPackages = (provider: string) => {
    const { folder, read } = folderWith({});
    writeProject(folder, { ...choices, provider });
    return read("package.json").match(/@cdktf\/provider-(aws|google)": "[\d.]+"/g);
  };
  expect(cloudPackages("local")).toBeNull();
  expect(cloudPackages("gce")).toEqual([expect.stringContaining("provider-google")]);
});

test("what a repository already has is kept and added to", () => {
  const given = { name: "infra", scripts: { test: "vitest" }, devDependencies: { "cdktf-kubeup": "file:a.tgz" } };
  const { folder, read } = folderWith({
    "package.json": JSON.stringify(given),
    ".gitignore": "node_modules/\n.env",
    "tsconfig.json": "{}",
    "jest.config.js": "",
  });
  writeProject(folder, choices);
  const written = JSON.parse(read("package.json"));
  expect(written).toMatchObject(given);
  expect(written).not.toHaveProperty("jest");
  expect(Object.keys(written.dependencies)).toEqual(["@cdktf/provider-null", "cdktf", "constructs"]);
  expect(read(".gitignore")).toBe("node_modules/\n.env\ncdktf.out/\n.kubeup/\n*.tfstate\n*.tfstate.*\n");
  expect(read("tsconfig.json")).toBe("{}");
});

test.each([
  ["main.ts", "already has main.ts"],
  ["package.json", "Cannot add to"],
])("a %s that is in the way stops it before anything is written", (file, message) => {
  const { folder, read } = folderWith({ [file]: "mine" });
  expect(() => writeProject(folder, choices)).toThrow(message);
  expect(readdirSync(folder)).toEqual([file]);
  expect(read(file)).toBe("mine");
});
