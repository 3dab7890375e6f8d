import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { asStep, type Observer } from "../../engine/core/events";
import { KubeupError, lastLines } from "../../support/errors";
import { projectRoot } from "../../support/paths";
import { attempt, type Outcome, run } from "../../support/process";
import { outputDirectory, projectSettings, readJson, synthWarnings } from "../../support/synth-output";

/** Those of `package.json`, unless another manager than npm looks after them. */
function missingPackages(root: string): string[] {
  const file = join(root, "package.json");
  if (!existsSync(file) || ["yarn.lock", "pnpm-lock.yaml", "bun.lock"].some((lock) => existsSync(join(root, lock))))
    return [];
  const { dependencies, devDependencies } = readJson<Record<string, object | undefined>>(file) ?? {};
  const { resolve } = createRequire(file);
  return Object.keys({ ...dependencies, ...devDependencies }).filter(
    (name) => !resolve.paths(name)?.some((folder) => existsSync(join(folder, name))),
  );
}

/** Runs the project's app as `cdktf synth` does. If it fails and packages are missing, they are installed first. */
export async function synthesize(observe: Observer): Promise<void> {
  const cwd = projectRoot();
  if (!existsSync(join(cwd, "cdktf.json")))
    throw new KubeupError(
      "input",
      `There is no cdktf.json in ${cwd} or above it. Start a project with \`kubeup init\`.`,
    );
  const { app, context } = projectSettings();
  if (typeof app !== "string")
    throw new KubeupError("input", `${join(cwd, "cdktf.json")} has no "app". Give the command that runs it.`);
  const env = {
    PATH: [join(cwd, "node_modules", ".bin"), process.env.PATH].join(delimiter),
    CDKTF_OUTDIR: outputDirectory(),
    CDKTF_CONTEXT_JSON: JSON.stringify({
      ...(JSON.parse(process.env.CDKTF_CONTEXT_JSON || "{}") as object),
      ...context,
    }),
  };
  const runApp = (): Promise<Outcome> => asStep(observe, "Synthesize", () => attempt("sh", ["-c", app], { cwd, env }));
  let outcome = await runApp();
  if (outcome.code !== 0 && missingPackages(cwd).length > 0) {
    await asStep(observe, "Install the project's packages", () =>
      run("npm", ["install", "--no-audit", "--no-fund"], { cwd }),
    );
    outcome = await runApp();
  }
  if (outcome.code !== 0)
    throw new KubeupError("input", `\`${app}\` failed:\n${lastLines(outcome.stdout + outcome.stderr, 60)}`);
  for (const text of synthWarnings(outputDirectory())) observe({ type: "notice", text });
}
