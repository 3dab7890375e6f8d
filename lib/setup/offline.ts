import { existsSync } from "node:fs";
import { join } from "node:path";
import { writePrivateFile } from "../support/files";
import { projectRoot } from "../support/paths";
import type { Say } from "./say";

const UPSTREAM_PROBE = "https://dl.k8s.io/release/stable.txt";

function markerPath(): string {
  // No cluster's name holds a dot.
  return join(projectRoot(), ".kubeup", "offline.txt");
}

/** Whether software comes from Debian's and conda-forge's packages and not from upstream. */
export function isOffline(): boolean {
  const setting = process.env.KUBEUP_OFFLINE;
  return setting ? setting !== "0" : existsSync(markerPath());
}

/** Turns the project offline for good if upstream cannot be reached, so that its nodes keep to one source. */
export async function detectOffline(say: Say): Promise<void> {
  if (process.env.KUBEUP_OFFLINE || isOffline()) return;
  try {
    const response = await fetch(UPSTREAM_PROBE, { method: "HEAD", signal: AbortSignal.timeout(10_000) });
    if (response.ok) return;
  } catch {
    // Any failure means the same thing here.
  }
  const note = `${new URL(UPSTREAM_PROBE).host} cannot be reached, so software comes from Debian and conda-forge.`;
  writePrivateFile(markerPath(), `${note} Delete this file to use upstream again.\n`);
  say(`${note} To undo that, delete ${markerPath()}.`);
}
