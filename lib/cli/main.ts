import { readFileSync } from "node:fs";
import { Command } from "commander";
import { EXIT_CODES } from "../support/errors";
import { packagedFile } from "../support/paths";
import { reportFailure } from "./failure";
import { addApply } from "./verbs/apply";
import { addKubeconfig } from "./verbs/kubeconfig";
import { addPlan } from "./verbs/plan";
import { addPreflight } from "./verbs/preflight";
import { addSetup } from "./verbs/setup";
import { addSmoke } from "./verbs/smoke";
import { addSsh } from "./verbs/ssh";
import { addStatus } from "./verbs/status";

const { version } = JSON.parse(readFileSync(packagedFile("..", "package.json"), "utf8")) as { version: string };

const program = new Command("kubeup")
  .description("Operates the Kubernetes clusters that this project's stacks have deployed.")
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_CODES.input));

for (const add of [addSetup, addPlan, addApply, addPreflight, addStatus, addSmoke, addKubeconfig, addSsh]) add(program);

program.parseAsync().catch(reportFailure);
