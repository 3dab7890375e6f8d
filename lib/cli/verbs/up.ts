import { existsSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { quote } from "shlex";
import { kubeconfigPath } from "../../support/paths";
import { Deployment, type DeployOptions, deployVerb } from "../deploy/deployment";

function howToUse(cluster: string, flags: string): string[] {
  const path = kubeconfigPath(cluster);
  return [
    `To use ${cluster}:`,
    `  npx kubeup kubeconfig --merge${flags}${existsSync(path) ? `   # or: export KUBECONFIG=${quote(relative(process.cwd(), path))}` : ""}`,
    "  kubectl get nodes",
  ];
}

export function addUp(program: Command): void {
  deployVerb(program, "up", "set up, synthesize, show the plan and deploy; asks first").action(
    async (name: string | undefined, options: DeployOptions) => {
      const started = Date.now();
      const deployment = await Deployment.synthesize(name, options, false);
      const hasRun = await deployment.run();
      const { outlines } = deployment.stack;
      const flagsFor = (cluster: string): string =>
        `${name ? ` --stack ${quote(name)}` : ""}${outlines.length > 1 ? ` --cluster ${cluster}` : ""}`;
      console.log(
        [
          hasRun ? `Deployed in ${Math.round((Date.now() - started) / 1000)} s.` : "Nothing to change.",
          ...outlines
            .filter(({ provider }) => provider.name !== "mock")
            .flatMap((outline) => howToUse(outline.name, flagsFor(outline.name))),
        ].join("\n"),
      );
    },
  );
}
