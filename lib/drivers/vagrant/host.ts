import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute } from "node:path";
import { KubeupError } from "../../support/errors";
import { findProgram, run } from "../../support/process";
import type { Host } from "./hypervisors";

export const HOST_ARCHITECTURE = process.arch === "x64" ? "amd64" : process.arch;

export async function thisHost(): Promise<Host> {
  if (!findProgram("vagrant")) {
    throw new KubeupError("tool", "The vagrant provider needs Vagrant. Run `kubeup setup --provider vagrant`.");
  }
  // Away from any Vagrantfile of the user's, whose own plugins would be listed too.
  const listing = await run("vagrant", ["plugin", "list", "--machine-readable"], { env: { VAGRANT_CWD: tmpdir() } });
  return {
    platform: process.platform,
    plugins: [...listing.matchAll(/,plugin-name,(\S+)/g)].map(([, name = ""]) => name),
    hasProgram: (program) => (isAbsolute(program) ? existsSync(program) : findProgram(program) !== undefined),
  };
}
