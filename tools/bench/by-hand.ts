import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ContainerEngine } from "../../lib/drivers/containers/engine";
import { commonFlags, nodeFlags } from "../../lib/drivers/containers/run-flags";
import { provideNodeImage } from "../../lib/setup/node-image";
import { ensureOfflineBundle } from "../../lib/setup/offline-bundle";
import { readBundle } from "../../lib/spec/bundle";
import { run } from "../../lib/support/process";
import { inScratchDirectory } from "../../lib/support/scratch";
import { LARGE, Logins, nameOf, NEWER, type Shape, SMALL, sshConfig, warmUp } from "./clusters";
import type { Trial } from "./trial";

const SUBNET = "10.214.0";
const nodeName = (address: string): string => `node-${address.split(".").at(-1)}`;
const podman = new ContainerEngine("podman");

/** The local provider's own containers, made and turned into a cluster by scripts. */
class ByHand {
  static use(shape: Shape, flags: readonly string[], work: (cluster: ByHand) => Promise<void>): Promise<void> {
    return inScratchDirectory(async (folder) => {
      const cluster = new ByHand(shape, flags, folder, await provideNodeImage(podman, console.error));
      await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(folder, "key")]);
      writeFileSync(cluster.logins.config, sshConfig(folder, join(folder, "key")));
      try {
        await work(cluster);
      } finally {
        await podman.removeContainers(cluster.label);
        await podman.run(["network", "rm", cluster.network]);
      }
    });
  }

  private readonly network = `kubeup-bench-${randomUUID()}`;
  private readonly label = `cdktf-kubeup.bench=${this.network}`;
  private readonly hosts: string[] = [];
  private readonly logins: Logins;

  private constructor(
    private readonly shape: Shape,
    private readonly flags: readonly string[],
    private readonly folder: string,
    private readonly image: string,
  ) {
    this.logins = new Logins(join(folder, "ssh_config"), this.hosts, nodeName);
  }

  /** A network, and all nodes on it at once. */
  async makeContainers(): Promise<void> {
    await podman.run(["network", "create", "--disable-dns", `--subnet=${SUBNET}.0/24`, this.network]);
    await Promise.all(Array.from({ length: this.shape.masters + this.shape.minions }, () => this.addContainer()));
  }

  async addContainer(): Promise<void> {
    const address = `${SUBNET}.${this.hosts.length + 2}`;
    this.hosts.push(address);
    await podman.run([
      "run",
      ...commonFlags("podman"),
      ...nodeFlags({ name: nodeName(address) }),
      ...this.flags,
      ...[`--network=${this.network}`, `--ip=${address}`, `--label=${this.label}`],
      `--env=AUTHORIZED_KEY=${readFileSync(join(this.folder, "key.pub"), "utf8").trim()}`,
      this.image,
    ]);
    await this.logins.awaitBoot(address);
  }

  async perform(script: "install" | "add" | "upgrade", version = this.shape.version): Promise<void> {
    const directory = await ensureOfflineBundle(version, console.error);
    const { images, etcdVersion, corednsVersion } = readBundle(directory);
    const files = (wanted: typeof images): string => wanted.map(({ file }) => file).join(" ");
    const env = {
      SSH_CONFIG: this.logins.config,
      BUNDLE: directory,
      IS_PREPARED: String(this.flags.length > 0),
      MASTER_COUNT: String(this.shape.masters),
      MASTER_IMAGES: files(images),
      MINION_IMAGES: files(images.filter(({ mastersOnly }) => !mastersOnly)),
      PAUSE_IMAGE: images.find(({ name }) => name.includes("/pause:"))?.name,
      KUBERNETES_VERSION: version,
      ETCD_VERSION: etcdVersion,
      COREDNS_VERSION: corednsVersion,
    };
    await run("bash", [join(__dirname, "baseline", `${script}.sh`), ...this.hosts], { env });
    await this.logins.awaitReady();
  }
}

export const smallByHand: Trial<string> = (time) =>
  ByHand.use(SMALL, [], async (cluster) => {
    await time("containers by hand", () => cluster.makeContainers());
    await time(`kubeadm steps, ${nameOf(SMALL)}`, () => cluster.perform("install"));
    await time("a container and its steps", async () => {
      await cluster.addContainer();
      await cluster.perform("add");
    });
  });

export const kindsMethod: Trial<string> = async (time) =>
  ByHand.use(SMALL, [await warmUp()], (cluster) =>
    time("prepared containers, init and join", async () => {
      await cluster.makeContainers();
      await cluster.perform("install");
    }),
  );

export const largeByHand =
  ({ upgrades }: { upgrades: boolean }): Trial<string> =>
  (time) =>
    ByHand.use(LARGE, [], async (cluster) => {
      await cluster.makeContainers();
      await time(`kubeadm steps, ${nameOf(LARGE)}`, () => cluster.perform("install"));
      if (upgrades) await time("kubeadm's upgrade", () => cluster.perform("upgrade", NEWER));
    });
