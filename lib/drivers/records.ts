import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { KubeupError } from "../support/errors";
import { exclusively } from "../support/exclusively";
import { makePrivateDirectory, readIfPresent, writePrivateFile } from "../support/files";
import { clusterPath, projectRoot } from "../support/paths";
import { run } from "../support/process";
import type { ClusterIdentity } from "./driver";

/** What a driver remembers of one cluster, and the SSH key of its machines. Kept by uid, as two stacks may share a name. */
export class Records<Content> {
  readonly directory: string;
  private readonly file: string;
  private readonly keyFile: string;

  constructor({ cluster, uid }: ClusterIdentity) {
    this.directory = clusterPath(cluster, "machines", uid);
    this.file = join(this.directory, "records.json");
    this.keyFile = join(this.directory, "id_ed25519");
  }

  /** From the project's folder, as the spec wants it. */
  get identityFile(): string {
    return relative(projectRoot(), this.keyFile);
  }

  read(): Content | undefined {
    const text = readIfPresent(this.file);
    return text === undefined ? undefined : (JSON.parse(text) as Content);
  }

  mustRead(): Content {
    const content = this.read();
    if (content !== undefined) return content;
    throw new KubeupError("input", `${this.file} is missing. Restore it, or destroy the cluster and deploy it again.`);
  }

  write(content: Content): void {
    writePrivateFile(this.file, `${JSON.stringify(content, null, 2)}\n`);
  }

  update(change: (current: Content) => Content | Promise<Content>): Promise<Content> {
    return exclusively(this.file, async () => {
      const changed = await change(this.mustRead());
      this.write(changed);
      return changed;
    });
  }

  async createKey(): Promise<void> {
    if (existsSync(this.keyFile)) return;
    makePrivateDirectory(this.directory);
    await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "kubeup", "-f", this.keyFile]);
  }

  publicKey(): string {
    return readFileSync(`${this.keyFile}.pub`, "utf8").trim();
  }

  remove(): void {
    rmSync(this.directory, { recursive: true, force: true });
  }
}
