import { Project, succeeded } from "../../test/helpers/project";
import { cluster } from "../../test/terraform/stacks";
import type { Row, Trial } from "./trial";

const [NODES, MASTERS] = [500, 3];

type TerraformMeasurement = `terraform ${"apply" | "plan"}, ${"500 mock nodes" | "plain instances"}`;

/** A first apply, and then a plan that must find nothing to do. Synth and `terraform init` are off the clock. */
async function measure(
  time: Parameters<Trial<TerraformMeasurement>>[0],
  name: "500 mock nodes" | "plain instances",
  source: string,
): Promise<number> {
  const project = new Project(source);
  const terraform = async (...args: string[]): Promise<unknown> =>
    succeeded(await project.terraform(...args, "-input=false", "-no-color"));
  try {
    await project.synth();
    await time(`terraform apply, ${name}`, () => terraform("apply", "-auto-approve"));
    await time(`terraform plan, ${name}`, () => terraform("plan", "-detailed-exitcode"));
    return project.state().entries().length;
  } finally {
    project.remove();
  }
}

export const terraformTrial: Trial<TerraformMeasurement> = async (time) => {
  const pools = { minion: { count: NODES - MASTERS } };
  const ours = cluster({ network: { podCidr: "10.128.0.0/11" }, master: { count: MASTERS }, pools });
  const count = await measure(time, "500 mock nodes", ours);
  const plain = {
    for_each: Object.fromEntries(Array.from({ length: count }, (_, index) => [`node-${index}`, true])),
    input: "${each.key}",
  };
  await measure(
    time,
    "plain instances",
    `stack.addOverride("resource.terraform_data.plain", ${JSON.stringify(plain)});`,
  );
};

export const TERRAFORM_ROWS: readonly Row<TerraformMeasurement>[] = (["apply", "plan"] as const).map((verb) => ({
  what: `terraform ${verb}, 500 mock nodes`,
  against: `terraform ${verb}, plain instances`,
  target: 1.5,
}));
