import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { ContainerEngine } from "../../lib/drivers/containers/engine";
import { commonFlags, nodeFlags } from "../../lib/drivers/containers/run-flags";
import { provideNodeImage } from "../../lib/setup/node-image";
import { ensureOfflineBundle } from "../../lib/setup/offline-bundle";
import { readBundle } from "../../lib/spec/bundle";
import { run } from "../../lib/support/process";
import { awaitReady, type ClusterMeasurement, type Shape, withFreshMachines } from "./machines";
import type { Trial } from "./trial";

export const kubeadmSteps =
  (shape: Shape): Trial<ClusterMeasurement> =>
  (time) =>
    withFreshMachines(shape, async (machines) => {
      const { spec, nodes, sshConfig } = machines;
      const directory = await ensureOfflineBundle(spec.kubernetesVersion, console.error);
      const { images, etcdVersion, corednsVersion } = readBundle(directory);
      const files = (wanted: typeof images): string => wanted.map(({ file }) => file).join(" ");
      const env = {
        SSH_CONFIG: sshConfig,
        BUNDLE: directory,
        MASTER_COUNT: String(shape.masters),
        MASTER_IMAGES: files(images),
        MINION_IMAGES: files(images.filter(({ mastersOnly }) => !mastersOnly)),
        PAUSE_IMAGE: images.find(({ name }) => name.includes("/pause:"))?.name,
        KUBERNETES_VERSION: spec.kubernetesVersion,
        ETCD_VERSION: etcdVersion,
        COREDNS_VERSION: corednsVersion,
      };
      const script = join(__dirname, "baseline", "steps.sh");
      await time(`kubeadm steps, ${shape.name}`, async () => {
        await run("bash", [script, ...nodes.map(({ address }) => address)], { env });
        await awaitReady(machines);
      });
    });

/** A network, and the provider's own nodes on it all at once, until each has booted. */
export const containersByHand =
  ({ name: shape, masters, minions }: Shape): Trial<ClusterMeasurement> =>
  async (time) => {
    const podman = new ContainerEngine("podman");
    const image = await provideNodeImage(podman, console.error);
    const network = `kubeup-bench-${randomUUID()}`;
    const label = `cdktf-kubeup.bench=${network}`;
    const boot = async (_: unknown, index: number): Promise<void> => {
      const name = `node-${index}`;
      const flags = [...commonFlags("podman"), ...nodeFlags({ name })];
      const own = [`--network=${network}`, `--label=${label}`, "--env=AUTHORIZED_KEY=none"];
      const id = (await podman.run(["run", ...flags, ...own, image])).trim();
      const booted = "until systemctl is-active multi-user.target; do sleep 0.1; done";
      await podman.run(["exec", id, "timeout", "60", "bash", "-c", booted]);
    };
    try {
      await time(`containers by hand, ${shape}`, async () => {
        await podman.run(["network", "create", "--disable-dns", network]);
        await Promise.all(Array.from({ length: masters + minions }, boot));
      });
    } finally {
      await podman.removeContainers(label);
      await podman.run(["network", "rm", network]);
    }
  };
