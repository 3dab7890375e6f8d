import { componentsOf, versionProblems } from "../../lib/spec/versions";

test.each([33, 34, 35, 36, 37, 38])("1.%d is supported, with and without a v", (minor) => {
  expect([`1.${minor}.0`, `v1.${minor}.12`].flatMap(versionProblems)).toEqual([]);
});

test.each([
  "1.32.0",
  "1.39.0",
  "2.34.0",
  "1.34",
  "1.34.x",
  "^1.34.3",
  "1.34.3-rc.1",
  "1.34.3+k3s1",
  "vv1.34.3",
  " 1.34.3",
  "1.34.03",
  "latest",
  1.34,
])("%j is not supported", (version) => expect(versionProblems(version)).toHaveLength(1));

test("components follow from the minor alone", () => {
  expect(componentsOf("v1.34.0")).toBe(componentsOf("1.34.9"));
  expect(componentsOf("1.33.0").pause).not.toBe(componentsOf("1.34.0").pause);
});
