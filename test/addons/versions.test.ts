import { VERSIONS_BY_MINOR } from "../../lib/addons/versions";
import { versionProblems } from "../../lib/spec/versions";
import { onCloud, releasesOf } from "../helpers/addons";
import { problemsOf, stackWith } from "../helpers/stacks";

test("every supported minor has a row", () => {
  const minors = Array.from({ length: 100 }, (_, minor) => `1.${minor}`);
  expect(Object.keys(VERSIONS_BY_MINOR)).toEqual(minors.filter((minor) => versionProblems(`${minor}.0`).length === 0));
});

test("released rows never change, so a library update upgrades nothing", () => {
  const rows = Object.entries(VERSIONS_BY_MINOR).map(([minor, row]) => `${minor}: ${Object.values(row).join(" ")}`);
  expect(rows).toMatchSnapshot();
});

test.each([
  ["1.33.4", "v1.33.0"],
  ["v1.36.4", "v1.36.1"],
])("Kubernetes %s gets AWS's controller %s", (kubernetesVersion, tag) => {
  const releases = releasesOf(onCloud("aws", { cluster: { kubernetesVersion } }));
  expect(releases["aws-cloud-controller-manager"].chart.values.image).toEqual({ tag });
});

test("an unsupported version is reported once", () => {
  const stack = stackWith(onCloud("aws", { cluster: { kubernetesVersion: "latest" } }));
  expect(problemsOf(stack)).toEqual([expect.stringContaining('kubernetesVersion "latest" is not supported')]);
});
