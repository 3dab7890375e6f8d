import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, TerraformOutput, TerraformStack } from "cdktf";
import { CloudConfig, HelmChart, SecretReference } from "cdktf-kubeup";
import { Snapshot } from "cdktf-kubeup/testing";
import { Construct } from "constructs";
import { takeUserData } from "../../lib/testing/files";
import { scratchFolder } from "../helpers/scratch";
import { addCluster, type Definition, newStack, stackWith } from "../helpers/stacks";

const local = (web = {}, cluster = {}): Definition => ({
  provider: { name: "local" },
  cluster,
  minions: { web: { count: 2, ...web } },
});
const plain = Snapshot.of(stackWith(local()));

test.each([
  ["a label", local({ labels: { tier: "web" } }), "tier: web"],
  ["a count", local({ count: 3 }), "prod-web-3"],
  ["a size", local({ cpus: 8 }), "cpus: 8"],
  ["a generation", local({ generations: { "prod-web-2": 1 } }), "prod-web-2: {generation: 1}"],
  ["the version", local({}, { kubernetesVersion: "1.35.0" }), "kubernetesVersion: 1.35.0"],
  ["deletion protection", local({}, { deletionProtection: true }), "deletionProtection: true"],
  ["the container engine", { ...local(), provider: { name: "local", local: { engine: "podman" } } }, "engine: podman"],
])("%s is a diff of a few lines", (_, definition, text) => {
  const added = Snapshot.of(stackWith(definition as Definition))
    .split("\n")
    .filter((line) => !plain.split("\n").includes(line));
  expect(added.join("\n")).toContain(text);
  expect(added.length).toBeLessThanOrEqual(3);
});

test("a wrapper construct, cdktf's version and an earlier synth change nothing", () => {
  const stack = newStack();
  addCluster(new Construct(stack, "platform"), local());
  App.of(stack).synth();
  expect(Snapshot.of(stack)).toBe(plain);
  expect(plain).not.toMatch(/0\.21\.0|3\.2\.4|hook/);
  expect(plain).not.toContain(process.cwd());
});

test("a file stands as its text, wherever it comes from, and a secret as its reference", () => {
  const source = join(scratchFolder(), "cloud.conf");
  writeFileSync(source, "from\n  a file\n");
  const stack = newStack();
  const cluster = addCluster(stack);
  new CloudConfig(stack, "text", { cluster, path: "/etc/a", content: "${HOME} %{x}\ne\u0301\n" });
  new CloudConfig(stack, "source", { cluster, path: "/etc/b", source });
  const tokenBody = SecretReference.fromEnvironment("BODY");
  new CloudConfig(stack, "gce", {
    cluster,
    gce: { tokenUrl: "https://tokens.example", tokenBody, projectId: "acme-1" },
  });
  const snapshot = Snapshot.of(stack);
  expect(snapshot).toContain("━━ /etc/a of prod\n${HOME} %{x}\ne\u0301\n");
  expect(snapshot).toContain("━━ /etc/b of prod\nfrom\n  a file\n");
  expect(snapshot).toContain('token-body = "<secret from the variable BODY, version 1>"');
});

test("a local chart stands as its files", () => {
  const source = scratchFolder();
  mkdirSync(join(source, "templates"));
  writeFileSync(join(source, "Chart.yaml"), "name: shop\nversion: 1.0.0\n");
  writeFileSync(join(source, "templates", "logo.png"), Buffer.from([0xff, 0xfe]));
  const stack = newStack();
  new HelmChart(stack, "shop", { cluster: addCluster(stack), source, values: { a: { secret: { name: "b" } } } });
  expect(Snapshot.of(stack)).toContain("{a: {secret: {name: b}}}");
  expect(Snapshot.of(stack)).toMatch(/Chart\.yaml: \|\n +name: shop\n.*logo\.png: <2 bytes with SHA-256 b3d510ef/s);
});

test("a part of the user data that travels as base64 is decoded", () => {
  const part = `Content-Transfer-Encoding: base64\n\n${Buffer.from("#!/bin/sh\necho é").toString("base64")}\n--end`;
  expect(takeUserData({ "aws_instance.kubeup_prod_pool_web": { user_data: part } })).toEqual([
    { title: "cloud-init of aws_instance.kubeup_prod_pool_web", text: "\n#!/bin/sh\necho é\n--end" },
  ]);
});

test("a stack without a cluster shows its own blocks, and what it reads from another", () => {
  const first = newStack();
  const second = new TerraformStack(first.node.root, "second");
  new TerraformOutput(second, "url", { value: addCluster(first).apiEndpoint });
  expect(Snapshot.of(second)).toMatch(
    /terraform_remote_state.*path: \.\/terraform\.stack\.tfstate.*output:\n {2}url:/s,
  );
});

test("a mistake is thrown as synth reports it", () => {
  expect(() => Snapshot.of(stackWith({ master: { count: 2 } }))).toThrow("[stack/prod] 2 masters");
});
