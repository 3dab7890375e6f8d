import { existsSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { quote } from "shlex";
import { asStep } from "../../engine/core/events";
import { awaitStart } from "../../engine/operations/await-start";
import { kubeconfigPath } from "../../engine/pki/kubeconfig";
import { Deployment, type DeployOptions, deployVerb } from "../deploy/deployment";
import { isOnThisComputer, powerOf } from "../shared/drivers";
import { inSession } from "../shared/in-session";

async function startStopped(deployment: Deployment): Promise<void> {
  if (!deployment.stack.outlines.some(({ provider }) => isOnThisComputer(provider.name))) return;
  for (const target of (await deployment.deployed()).filter(({ spec }) => isOnThisComputer(spec.provider.name))) {
    const power = await powerOf(target.spec);
    const stopped = await power.stopped();
    // Some alone may be broken, and about to be replaced.
    if (stopped.length < Object.keys(target.spec.machines).length) continue;
    await asStep(deployment.observe, `Start ${target.spec.name}`, async () => {
      await power.start();
      await inSession(target, { verb: "start", quiet: true }, (session) => awaitStart(session, stopped));
    });
  }
}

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
      const deployment = await Deployment.prepare(name, options, false);
      await startStopped(deployment);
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
