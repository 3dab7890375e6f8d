import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE_INDEX, PROGRAMS, readBundle } from "../../lib/spec/bundle";
import { scratchFolder } from "../helpers/scratch";

const sha256 = "0".repeat(64);
const index = {
  format: 1,
  kubernetesVersion: "1.34.3",
  architecture: "amd64",
  programs: Object.fromEntries(PROGRAMS.map((file) => [file, { version: "1.0.0", file, sha256 }])),
  images: [],
  etcdVersion: "3.6.5",
  corednsVersion: "1.12.1",
};

function folderWith(text: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, BUNDLE_INDEX), text);
  return folder;
}

test("a bundle's index is read", () => {
  expect(readBundle(folderWith(JSON.stringify(index)))).toEqual(index);
});

test("a folder with no index is not a bundle", () => {
  expect(() => readBundle(scratchFolder())).toThrow("is not a bundle: it has no bundle.json.");
});

test.each([
  ["that is cut short", '{"format":'],
  ["that lacks a program", JSON.stringify({ ...index, programs: { ...index.programs, runc: undefined } })],
  [
    "with a file outside its folder",
    JSON.stringify({ ...index, images: [{ name: "a", mastersOnly: false, file: "../a", sha256 }] }),
  ],
])("an index %s is damaged", (_, text) => {
  expect(() => readBundle(folderWith(text))).toThrow("is damaged. Make the bundle again.");
});
