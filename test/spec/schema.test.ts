import { parseSpec } from "../../lib/spec/schema";
import { sampleSpec, specWith } from "../helpers/specs";

const parsing = (changes) => () => parseSpec(specWith(changes), "spec.json");

test("a valid spec comes back unchanged", () => {
  expect(parseSpec(sampleSpec(), "spec.json")).toEqual(sampleSpec());
});

test("Terraform's null means unset", () => {
  expect(parsing({ "machines.prod-web-1.ssh.port": null, "pools.web.cpus": null })()).toEqual(sampleSpec());
});

test.each([
  ["name", "../prod"],
  ["apiEndpoint", "http://10.0.0.4:6443"],
  ["network.dns", "bind"],
  ["machines.prod-web-1.address", "web.example.com"],
  ["machines.prod-web-1.ssh.host", "-v"],
  ["machines.prod-web-1.ssh.user", "-v"],
  ["machines.prod-web-1.ssh.port", 65536],
  ["machines.prod-web-1.ssh.hostKey", "ssh-ed25519 AAAA\nother ssh-ed25519 BBBB"],
])("%s cannot be %j", (path, value) => {
  expect(parsing({ [path]: value })).toThrow(`spec.json is not a valid spec:\n  - ${path}: `);
});

test("an unknown field is refused by name", () => {
  expect(parsing({ "network.podCdir": "10.1.0.0/16" })).toThrow("podCdir");
});

test("all faults are listed, as a mistake in the input", () => {
  expect(parsing({ uid: 1, pools: [] })).toThrow(
    expect.objectContaining({ kind: "input", message: expect.stringMatching(/- uid: .*\n {2}- pools: /) }),
  );
});

test.each([null, "text", 3])("%j is not a spec", (document) => {
  expect(() => parseSpec(document, "spec.json")).toThrow("the document: ");
});

test("a newer format asks for an update", () => {
  expect(parsing({ format: 2 })).toThrow("spec.json has format 2, from a newer cdktf-kubeup. Update the package.");
});

test.each([
  ["prod-web-1", { "machines.prod-web-1.address": null, "machines.prod-web-1.ssh.host": null }],
  ["the API", { apiEndpoint: null }],
])("a lost record of %s names the folder and the ways to recover", (lost, changes) => {
  expect(parsing(changes)).toThrow(`Cluster prod has no address for ${lost}.`);
  expect(parsing(changes)).toThrow(".kubeup/prod/machines/ are lost. Restore that folder, or run `cdktf destroy`");
});
