import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { EXIT_CODES } from "../support/errors";
import { packagedFile } from "../support/paths";
import { reportFailure } from "./failure";
import { addApply } from "./verbs/apply";
import { addCredential } from "./verbs/credential";
import { addDetect } from "./verbs/detect";
import { addBundle } from "./verbs/bundle";
import { addDiagnose } from "./verbs/diagnose";
import { addDiff } from "./verbs/diff";
import { addGraph } from "./verbs/graph";
import { addImport } from "./verbs/import";
import { addInit } from "./verbs/init";
import { addBackup } from "./verbs/backup";
import { addCerts } from "./verbs/certs";
import { addKubeconfig } from "./verbs/kubeconfig";
import { addPlan } from "./verbs/plan";
import { addPreflight } from "./verbs/preflight";
import { addRestore } from "./verbs/restore";
import { addReboot } from "./verbs/reboot";
import { addReset } from "./verbs/reset";
import { addRun } from "./verbs/run";
import { addSetup } from "./verbs/setup";
import { addSmoke } from "./verbs/smoke";
import { addSsh } from "./verbs/ssh";
import { addStatus } from "./verbs/status";
import { addVolume } from "./verbs/volume";

const { version } = JSON.parse(readFileSync(packagedFile("..", "package.json"), "utf8")) as { version: string };

const VERBS = [
  addInit,
  addImport,
  addDetect,
  addSetup,
  addBundle,
  addGraph,
  addDiff,
  addPlan,
  addApply,
  addPreflight,
  addStatus,
  addVolume,
  addSmoke,
  addKubeconfig,
  addCerts,
  addBackup,
  addRestore,
  addCredential,
  addSsh,
  addRun,
  addReboot,
  addReset,
  addDiagnose,
];

/** Runs one command line, and sets the process's exit code. */
export async function kubeup(args: readonly string[]): Promise<void> {
  const program = new Command("kubeup")
    .description("Operates the Kubernetes clusters that this project's stacks have deployed.")
    .version(version)
    .exitOverride();
  for (const add of VERBS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.input;
    else reportFailure(error);
  }
}
