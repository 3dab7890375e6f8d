import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Node, nodesOf } from "../../lib/spec/nodes";
import { checkedSpec } from "../../lib/spec/rules";
import { KubeupError, messageOf } from "../../lib/support/errors";
import { run } from "../../lib/support/process";
import { waitUntilSettled } from "../../lib/support/wait";
import { LiveProject } from "../../test/helpers/live-project";
import { succeeded } from "../../test/helpers/project";

export const [OLDER, NEWER] = ["1.33.4", "1.34.3"];

export interface Shape {
  readonly masters: number;
  readonly minions: number;
  readonly version: string;
}

export const SMALL: Shape = { masters: 1, minions: 2, version: NEWER };
/** It begins a minor behind, to be upgraded. */
export const LARGE: Shape = { masters: 3, minions: 3, version: OLDER };

export const nameOf = ({ masters, minions }: Shape): string => `${masters} + ${minions}`;

/** Nodes as plain `ssh` reaches them. */
export class Logins {
  /** @param config a file for `ssh -F` */
  constructor(
    readonly config: string,
    /** Masters first. */
    readonly hosts: readonly string[],
    private readonly nodeName: (host: string) => string,
  ) {}

  ssh(host: string, command: string): Promise<string> {
    return run("ssh", ["-F", this.config, host, command]);
  }

  async awaitBoot(host: string): Promise<void> {
    const booted = "until systemctl is-active multi-user.target; do sleep 0.1; done";
    await waitUntilSettled(60, () =>
      this.ssh(host, booted).then(
        () => [],
        (error) => [messageOf(error)],
      ),
    );
  }

  /** The finish line of both sides, on the clock of both. */
  async awaitReady(): Promise<void> {
    const kubectl = "kubectl --kubeconfig=/etc/kubernetes/admin.conf --namespace=kube-system";
    const nodes = this.hosts.map((host) => `node/${this.nodeName(host)}`).join(" ");
    await this.ssh(
      this.hosts[0] ?? "",
      [`wait --for=create ${nodes}`, `wait --for=condition=Ready ${nodes}`, "rollout status deployment/coredns"]
        .map((command) => `${kubectl} ${command} --timeout=300s`)
        .join(" && "),
    );
  }
}

export function sshConfig(folder: string, identityFile: string): string {
  return `User root
IdentityFile "${identityFile}"
IdentitiesOnly yes
BatchMode yes
LogLevel ERROR
StrictHostKeyChecking accept-new
UserKnownHostsFile "${join(folder, "known_hosts")}"
`;
}

/** A project whose app runs as that of `kubeup init` does. */
export class BenchProject extends LiveProject {
  static async use(shape: Shape, work: (project: BenchProject) => Promise<void>): Promise<void> {
    const project = new BenchProject().declare(shape);
    try {
      await work(project);
    } finally {
      await project.cleanUp();
    }
  }

  private constructor() {
    super("bench");
    symlinkSync(join(__dirname, "..", "..", "node_modules", "tsx"), this.path("node_modules", "tsx"));
    this.write("cdktf.json", this.read("cdktf.json").replace("node main.js", "node --import tsx main.ts"));
  }

  /** On Podman, because Docker's daemon would put the containers outside this network namespace. */
  declare({ masters, minions, version }: Shape, more = ""): this {
    this
      .define(`const provider = new ProviderSelector(stack, "provider", { name: "local", local: { engine: "podman" } });
      const cluster = new Cluster(stack, "bench", { provider, kubernetesVersion: "${version}" });
      new Master(stack, "master", { cluster, count: ${masters} });
      new Minions(stack, "minion", { cluster, count: ${minions} });
      ${more}`);
    this.write("main.ts", this.read("main.js"));
    return this;
  }

  /** A verb that must succeed, and print that. */
  async must(words: string, ...args: string[]): Promise<void> {
    const { text } = succeeded(await this.kubeup(...args));
    if (!text.includes(words))
      throw new KubeupError("failed", `kubeup ${args.join(" ")} did not print "${words}": ${text}`);
  }

  up(): Promise<void> {
    return this.must("Smoke test passed", "up", "--yes");
  }

  get nodes(): Node[] {
    return nodesOf(checkedSpec(this.state().spec(this.cluster), "The spec in the state"));
  }

  logins(): Logins {
    const { nodes } = this;
    this.write("ssh_config", sshConfig(this.root, this.path(nodes[0]?.ssh.identityFile ?? "")));
    return new Logins(
      this.path("ssh_config"),
      nodes.map(({ address }) => address),
      (host) => nodes.find(({ address }) => address === host)?.name ?? host,
    );
  }

  /** Booted, with nothing of Kubernetes on them. */
  async makeBlankMachines(): Promise<Logins> {
    await this.useBlankMachines();
    await this.makeMachines();
    const logins = this.logins();
    await Promise.all(logins.hosts.map((host) => logins.awaitBoot(host)));
    return logins;
  }
}

let prepared: Promise<string> | undefined;

/** Fills the cache of prepared software, and returns the flag with which a container gets that. */
export function warmUp(): Promise<string> {
  const make = async (): Promise<string> => {
    let flag = "";
    await BenchProject.use({ ...SMALL, minions: 0 }, async (project) => {
      await project.makeMachines();
      const format = "--format={{range .Mounts}}--volume={{.Name}}:{{.Destination}}:ro {{end}}";
      const mounts = await run("podman", ["inspect", format, project.container("master-1")]);
      flag = mounts.split(" ").find((mount) => mount.includes("kubeup-prepared-")) ?? "";
    });
    if (!flag) throw new KubeupError("failed", "The nodes get no prepared software.");
    return flag;
  };
  return (prepared ??= make());
}
