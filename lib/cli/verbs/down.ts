import type { Command } from "commander";
import { Deployment, type DeployOptions, deployVerb } from "../deploy/deployment";

export function addDown(program: Command): void {
  deployVerb(program, "down", "destroy a stack with its clusters; asks first").action(
    async (name: string | undefined, options: DeployOptions) => {
      const deployment = await Deployment.synthesize(name, options, true);
      const hasRun = await deployment.run();
      console.log(
        hasRun
          ? `Destroyed the stack ${deployment.stack.name}.`
          : `The state of the stack ${deployment.stack.name} holds nothing.`,
      );
    },
  );
}
