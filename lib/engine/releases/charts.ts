import { basename, dirname, join } from "node:path";
import type { ReleaseSpec } from "../../spec/schema";
import { run } from "../../support/process";
import { inScratchDirectory } from "../../support/scratch";
import { assetPath } from "../assets";
import { bundledChart, chartFetch } from "../software/charts";
import { proxySettings } from "../software/proxy";
import type { TaskContext } from "../step";
import type { Values } from "../transport/script";
import type { Shell } from "../transport/shell";

/** Beyond Helm's own deadline, for fetching the chart. */
const SPARE_SECONDS = 300;
const REMOVE_SECONDS = 300;

const UPGRADE_FLAGS = [
  "--install",
  "--create-namespace",
  "--reset-values",
  "--values=values.json",
  "--history-max=10",
  // A chart's notes can quote a password that it has generated.
  "--hide-notes",
  "--force-conflicts",
];

type Chart = NonNullable<ReleaseSpec["chart"]>;

export async function installChart(
  { session, shell, situation }: TaskContext,
  name: string,
  release: ReleaseSpec,
  chart: Chart,
): Promise<void> {
  const helm = (origin: readonly string[], access: Values, file?: string): Promise<string> => {
    const flags = [...UPGRADE_FLAGS, `--timeout=${release.timeoutSeconds}s`, ...(release.wait ? ["--wait"] : [])];
    const values = {
      ...access,
      RELEASE: name,
      NAMESPACE: release.namespace,
      VALUES: JSON.stringify(chart.values),
      HAS_ARCHIVE: file !== undefined,
    };
    const options = {
      seconds: release.timeoutSeconds + SPARE_SECONDS,
      input: file === undefined ? undefined : { file },
    };
    return shell.run("releases/helm", { ...values, ARGUMENTS: ["upgrade", name, ...origin, ...flags] }, options);
  };

  const upload = (path: string): Promise<void> =>
    inScratchDirectory(async (directory) => {
      const archive = join(directory, "chart.tar");
      // The variable keeps macOS from adding files of its own, which Helm would take for templates.
      await run("tar", ["-c", "-f", archive, "-C", dirname(path), `./${basename(path)}`], {
        env: { COPYFILE_DISABLE: "1" },
      });
      await helm([`./chart/${basename(path)}`], {}, archive);
    });

  if ("asset" in chart) return upload(assetPath(session, chart.asset));
  const bundled = bundledChart(situation.bundle, chart);
  if (bundled) return upload(bundled);
  const { arguments: origin, ca, logins } = chartFetch(chart, situation.access.registries);
  await helm(origin, { CA: ca, LOGINS: logins, PROXY: proxySettings(situation, "nodes") });
}

export async function removeChart(shell: Shell, name: string, namespace: string): Promise<void> {
  const ARGUMENTS = ["uninstall", name, "--ignore-not-found", "--wait", `--timeout=${REMOVE_SECONDS}s`];
  await shell.run("releases/helm", { RELEASE: name, NAMESPACE: namespace, VALUES: "", HAS_ARCHIVE: false, ARGUMENTS });
}
