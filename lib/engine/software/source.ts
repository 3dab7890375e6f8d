import { join } from "node:path";
import type { Bundle, ProgramName } from "../../spec/bundle";
import { type Architecture, type Download, upstreamDownload } from "./upstream";

export interface BundleFolder extends Bundle {
  readonly directory: string;
}

/** A program as the node gets it: by downloading it, or from a bundle over SSH. */
export type Artifact = Download | { readonly version: string; readonly file: string; readonly sha256: string };

export function artifactOf(
  program: ProgramName,
  kubernetesVersion: string,
  architecture: string,
  bundle?: BundleFolder,
): Artifact {
  if (!bundle) return upstreamDownload(program, kubernetesVersion, architecture as Architecture);
  const entry = bundle.programs[program];
  return { ...entry, file: join(bundle.directory, entry.file) };
}
