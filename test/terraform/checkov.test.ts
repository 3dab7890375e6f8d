import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOV } from "../../tools/checkov";
import { gceCluster, PUBLIC_KEY } from "../helpers/gce";
import { planWithoutCloud } from "../helpers/plan-without-cloud";
import { Project, succeeded } from "../helpers/project";
import { awsCluster } from "./aws-stacks";

const PAGE = readFileSync(join(__dirname, "..", "..", "docs", "security.md"), "utf8");

/** A row of the page's tables: the check, the resources that fail it, and why. */
const EXPLAINED = [...PAGE.matchAll(/^\| (CKV\w+)[^|]* \| ([^|]+) \| [^|]+ \|$/gm)].flatMap(([, check, pieces]) =>
  [...pieces.matchAll(/`([^`]+)`/g)].map(([, piece]) => `${check} ${piece}`),
);

// With these and a named image, a plan asks AWS nothing.
const OFFLINE_AWS = `new (require("@cdktf/provider-aws/lib/provider").AwsProvider)(stack, "configuration", {
  region: "eu-west-1", skipCredentialsValidation: true, skipRequestingAccountId: true, skipMetadataApiCheck: "true",
});`;

const settings = { privateNodes: true };
const SOURCE = [
  OFFLINE_AWS,
  awsCluster({
    name: "aws",
    aws: JSON.stringify({ ...settings, image: "ami-0123456789abcdef0" }),
    keys: `["${PUBLIC_KEY}"]`,
    pools: { web: {} },
  }),
  gceCluster("gce", { gce: JSON.stringify(settings), pools: { web: {} } }),
].join("\n");

let project: Project;

beforeAll(() => void (project = new Project(SOURCE)));
afterAll(() => project.remove());

test("the security page explains each of checkov's findings on the private variants, and no other", async () => {
  // The configuration shows the fields that a plan cannot know yet, and the plan the values of expressions.
  project.write("plan.json", await planWithoutCloud(project));
  const files = ["--file", join(project.stackDirectory, "cdk.tf.json"), project.path("plan.json")];
  const flags = ["--skip-download", "--skip-results-upload", "--soft-fail", "--compact", "--output", "json"];
  const frameworks = ["terraform_json", "terraform_plan"];
  const [python, checkov] = CHECKOV;
  project.env.CKV_SKIP_PACKAGE_UPDATE_CHECK = "true";
  const { stdout } = succeeded(await project.run(python, [checkov, ...flags, "--framework", ...frameworks, ...files]));

  const reports = JSON.parse(stdout);
  expect(reports.map(({ check_type }) => check_type).sort()).toEqual(frameworks);
  const findings = reports
    .flatMap(({ results }) => results.failed_checks)
    .map(({ check_id, resource }) => `${check_id} ${resource.replace(/^.*kubeup_[a-z]+_|\[.*/g, "")}`);
  expect([...new Set(findings)].sort()).toEqual(EXPLAINED.sort());
});
