import { join } from "node:path";
import { ensureOfflineBundle } from "../../lib/setup/offline-bundle";
import { readBundle } from "../../lib/spec/bundle";
import { KubeupError } from "../../lib/support/errors";
import { run } from "../../lib/support/process";
import { succeeded } from "../../test/helpers/project";
import { type DetectMeasurement, detectTrial } from "./detect";
import { type Machines, withFreshMachines } from "./machines";

export type Measurement =
  "kubeadm steps, 1 + 2" | "kubeup apply, 1 + 2" | "kubeup apply, nothing to do" | DetectMeasurement;

/** Sets up what it needs, and hands `time` only the work that counts, or `note` a figure that it took itself. */
export type Trial = (
  time: (name: Measurement, work: () => Promise<unknown>) => Promise<void>,
  note: (name: Measurement, value: number) => void,
) => Promise<void>;

const SHAPE = { masters: 1, minions: 2 };

/** The finish line of both sides, on the clock of both. */
async function awaitReady({ ssh, nodes }: Machines): Promise<void> {
  const kubectl = "kubectl --kubeconfig=/etc/kubernetes/admin.conf --namespace=kube-system";
  const names = nodes.map(({ name }) => name);
  await ssh(
    names[0] ?? "",
    `${kubectl} wait --timeout=300s --for=condition=Ready node ${names.join(" ")} && ` +
      `${kubectl} rollout status --timeout=300s deployment/coredns`,
  );
}

const byHand: Trial = (time) =>
  withFreshMachines(SHAPE, async (machines) => {
    const { spec, nodes, sshConfig } = machines;
    const directory = await ensureOfflineBundle(spec.kubernetesVersion, console.error);
    const { images, etcdVersion, corednsVersion } = readBundle(directory);
    const files = (wanted: typeof images): string => wanted.map(({ file }) => file).join(" ");
    const env = {
      SSH_CONFIG: sshConfig,
      BUNDLE: directory,
      MASTER_IMAGES: files(images),
      MINION_IMAGES: files(images.filter(({ mastersOnly }) => !mastersOnly)),
      PAUSE_IMAGE: images.find(({ name }) => name.includes("/pause:"))?.name,
      KUBERNETES_VERSION: spec.kubernetesVersion,
      ETCD_VERSION: etcdVersion,
      COREDNS_VERSION: corednsVersion,
    };
    const script = join(__dirname, "baseline", "steps.sh");
    await time("kubeadm steps, 1 + 2", async () => {
      await run("bash", [script, ...nodes.map(({ address }) => address)], { env });
      await awaitReady(machines);
    });
  });

const byKubeup: Trial = (time) =>
  withFreshMachines(SHAPE, async (machines) => {
    const apply = async (...flags: string[]): Promise<string> =>
      succeeded(await machines.project.kubeup("apply", ...flags)).stdout;
    await time("kubeup apply, 1 + 2", async () => {
      await apply("--found", "--skip-smoke");
      await awaitReady(machines);
    });
    // The smoke test is still owed, and shows that the cluster which was timed works.
    await apply();
    await time("kubeup apply, nothing to do", async () => {
      const tasks = await apply();
      if (tasks.trim() !== "Nothing to do.") throw new KubeupError("failed", `The apply still found work. ${tasks}`);
    });
  });

export const TRIALS: readonly Trial[] = [byHand, byKubeup];

/** These need no cluster and no root. */
export const DETECT_TRIALS: readonly Trial[] = [detectTrial("YAML"), detectTrial("JSON")];
