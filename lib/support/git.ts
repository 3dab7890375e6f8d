import { appendFileSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { KubeupError } from "./errors";
import { projectRoot } from "./paths";
import { attempt, findProgram } from "./process";

function ignore(list: string, path: string): void {
  mkdirSync(dirname(list), { recursive: true });
  appendFileSync(list, `\n/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`);
}

/**
 * Sees to it that git would not add a file that is about to be written, or throws. In a repository that takes a line in
 * its own `info/exclude`, and in a project that has none yet, a line in a `.gitignore`.
 */
export async function keepOutOfGit(file: string): Promise<void> {
  const [cwd, name] = [realpathSync(dirname(file)), basename(file)];
  const git = (...args: string[]): ReturnType<typeof attempt> => attempt("git", args, { cwd });
  const place = findProgram("git") && (await git("rev-parse", "--show-prefix", "--git-path", "info/exclude"));
  if (!place || place.code !== 0) {
    if ((cwd + sep).startsWith(realpathSync(projectRoot()) + sep)) ignore(join(cwd, ".gitignore"), name);
    return;
  }
  const isIgnored = async (): Promise<boolean> => (await git("check-ignore", "--quiet", "--", `./${name}`)).code === 0;
  if (await isIgnored()) return;
  const [prefix = "", list = ""] = place.stdout.split("\n");
  ignore(resolve(cwd, list), prefix + name);
  if (await isIgnored()) return;
  throw new KubeupError(
    "refused",
    `git tracks ${file}, or a .gitignore asks for it. Give another name, or a folder outside the repository.`,
  );
}
