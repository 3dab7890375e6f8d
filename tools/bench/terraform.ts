import { KubeupError } from "../../lib/support/errors";
import { Project, succeeded } from "../../test/helpers/project";
import { cluster } from "../../test/terraform/stacks";
import type { Row, Trial } from "./trial";

const COUNTS = [50, 500] as const;
const MASTERS = 3;

type TerraformMeasurement = `terraform ${"apply" | "plan"}, ${(typeof COUNTS)[number]} mock nodes`;

/** A first apply, and then a plan that must find nothing to do. Synth and `terraform init` are off the clock. */
export const terraformTrial: Trial<TerraformMeasurement> = async (time) => {
  for (const count of COUNTS) {
    const pools = { minion: { count: count - MASTERS } };
    const project = new Project(cluster({ network: { podCidr: "10.128.0.0/11" }, master: { count: MASTERS }, pools }));
    const terraform = async (...args: string[]): Promise<string> =>
      succeeded(await project.terraform(...args, "-input=false", "-no-color")).stdout;
    try {
      await project.synth();
      await time(`terraform apply, ${count} mock nodes`, async () => {
        const output = await terraform("apply", "-auto-approve");
        if (!output.includes(`Applied demo on ${count} simulated machines.`)) {
          throw new KubeupError("failed", `The engine was not handed ${count} machines.`);
        }
      });
      await time(`terraform plan, ${count} mock nodes`, () => terraform("plan", "-detailed-exitcode"));
    } finally {
      project.remove();
    }
  }
};

export const TERRAFORM_ROWS: readonly Row<TerraformMeasurement>[] = (["apply", "plan"] as const).map((verb) => ({
  what: `terraform ${verb}, 500 mock nodes`,
  against: `terraform ${verb}, 50 mock nodes`,
  // Linear growth gives 10.
  target: 12,
}));
