import type { ProgramName } from "../../spec/bundle";
import type { PlannedNode, Situation } from "../situation";
import type { Values } from "../transport/script";
import type { Shell } from "../transport/shell";
import { authorizationLine } from "./access";
import { proxySettings } from "./proxy";
import { type Artifact, artifactOf } from "./source";

const BIN = "/usr/local/bin";

interface Archive {
  readonly directory: string;
  /** How many leading folders to drop. */
  readonly depth: number;
  readonly members?: readonly string[];
}

const ARCHIVES: Partial<Record<ProgramName, Archive>> = {
  containerd: { directory: BIN, depth: 1 },
  helm: { directory: BIN, depth: 1, members: ["*/helm"] },
  "cni-plugins": { directory: "/opt/cni/bin", depth: 0 },
};

export type Program = Artifact & {
  readonly name: ProgramName;
  /** How the node gets through the proxy and into the mirror. It may hold secrets. */
  readonly passage: Values;
};

export function programFor(name: ProgramName, { facts }: PlannedNode, situation: Situation): Program {
  const { spec, bundle, access } = situation;
  const passage = {
    PROXY: proxySettings(situation),
    CA: access.mirror?.ca ?? "",
    AUTHORIZATION: authorizationLine(access.mirror),
  };
  return { name, passage, ...artifactOf(name, spec, facts.architecture, bundle) };
}

export async function install(shell: Shell, program: Program): Promise<void> {
  const archive = ARCHIVES[program.name];
  const values = {
    ...program.passage,
    NAME: program.name,
    VERSION: program.version,
    SHA256: program.sha256 ?? "",
    URL: "url" in program ? program.url : "",
    DIRECTORY: archive?.directory ?? BIN,
    ARCHIVE_MEMBERS: archive?.members ?? [],
    ARCHIVE_DEPTH: archive?.depth ?? "",
  };
  await shell.run("steps/install-programs", values, "file" in program ? { input: { file: program.file } } : {});
}
