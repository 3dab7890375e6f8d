import { type ProgramName, PROGRAMS } from "../../spec/bundle";
import { artifactOf } from "../software/source";
import { nodeStep } from "../step";
import { loadImages } from "./load-images";

const BIN = "/usr/local/bin";

/** The programs that come as archives, and how many leading folders to drop from each. */
const ARCHIVES: Partial<
  Record<ProgramName, { readonly directory: string; readonly depth: number; readonly members?: string[] }>
> = {
  containerd: { directory: BIN, depth: 1 },
  helm: { directory: BIN, depth: 1, members: ["*/helm"] },
  "cni-plugins": { directory: "/opt/cni/bin", depth: 0 },
};

export const installPrograms = nodeStep({
  name: "install-programs",
  title: "Install containerd and Kubernetes",
  // A program that is there stays, whatever its source was, so that no change of source upgrades anything.
  plan({ name: node, facts, isMaster }, { spec, bundle, cluster, state, lead }) {
    const hasCharts =
      Object.values(spec.releases ?? {}).some(({ chart }) => chart) ||
      Object.values(cluster?.releases ?? {}).some(({ isChart }) => isChart);
    const needs: Partial<Record<ProgramName, boolean>> = { kubectl: isMaster, helm: isMaster && hasCharts };
    const programs = PROGRAMS.filter((name) => needs[name] ?? true)
      .map((name) => ({ name, ...artifactOf(name, spec.kubernetesVersion, facts.architecture, bundle) }))
      .filter(({ name, version }) => (facts.membership ? !facts.programs[name] : facts.programs[name] !== version));
    if (programs.length === 0) return undefined;
    // A bundle comes from one computer. The founder gets all of its share first, and the others theirs while it starts.
    const yieldsTo =
      bundle && state === "blank" && node !== lead.name ? { step: loadImages.name, node: lead.name } : undefined;
    return { reason: programs.map(({ name, version }) => `${name} ${version}`).join(", "), programs, yieldsTo };
  },
  async run({ programs }, { shell }) {
    await Promise.all(
      programs.map((program) => {
        const archive = ARCHIVES[program.name];
        const values = {
          NAME: program.name,
          VERSION: program.version,
          SHA256: program.sha256 ?? "",
          URL: "url" in program ? program.url : "",
          DIRECTORY: archive?.directory ?? BIN,
          ARCHIVE_MEMBERS: archive?.members ?? [],
          ARCHIVE_DEPTH: archive?.depth ?? "",
        };
        return shell.run("steps/install-programs", values, "file" in program ? { input: { file: program.file } } : {});
      }),
    );
  },
});
