import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { entryFor, type Hypervisor, type VagrantBox, type VagrantSettings } from "../../spec/vagrant";
import { defaultBox, defaultBoxProblems } from "../../spec/vagrant-boxes";
import { KubeupError } from "../../support/errors";
import { resolveUserPath } from "../../support/paths";

/** Vagrant would look for a relative path in its own folder, and decode any `%` in it. */
function asUrl(location: string): string {
  if (/^[a-z][a-z\d+]*:\/\//i.test(location)) return location;
  const path = resolveUserPath(location);
  if (existsSync(path)) return pathToFileURL(path).href;
  throw new KubeupError(
    "input",
    `The box file ${path} does not exist. Give a URL, or a path from the project's folder.`,
  );
}

export function pickBox(
  { os, box, boxes }: Pick<VagrantSettings, "os" | "box" | "boxes">,
  hypervisor: Hypervisor,
  architecture: string,
): VagrantBox {
  const picked = entryFor(hypervisor, boxes) ?? box ?? defaultBox(os, hypervisor, architecture);
  if (picked) return { ...picked, url: picked.url && asUrl(picked.url) };
  throw new KubeupError("input", `Found no box: ${defaultBoxProblems(os, hypervisor, architecture).join()}`);
}
