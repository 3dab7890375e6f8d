import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { ContainerEngine } from "../../lib/drivers/containers/engine";
import { isReady, type NodeObject } from "../../lib/engine/cluster/objects";
import type { Task } from "../../lib/engine/core/task";
import { provideNodeImage } from "../../lib/setup/node-image";
import { ensureOfflineBundle } from "../../lib/setup/offline-bundle";
import { waitUntilSettled } from "../../lib/support/wait";
import { Project, type Result, succeeded } from "./project";

export const VERSION = "1.34.3";

/** Each service's start, and each container's process. */
const WHAT_RUNS = `
  systemctl show --property=Id,InvocationID kubelet containerd kubeup-balancer kubeup-pod-network | xargs -n2
  for id in $(ctr -n k8s.io containers list --quiet 'labels."io.kubernetes.pod.name"~="^(etcd|kube-|coredns)[a-z0-9-]*$"'); do
    ctr -n k8s.io containers info $id | grep -q kubeup-smoke || ctr -n k8s.io tasks list | grep $id || true
  done 2>/dev/null | tr -s ' ' | sort`;

/** A project with one real cluster whose machines are containers. */
export class LiveProject extends Project {
  constructor(
    readonly cluster: string,
    emptyFolder?: string,
  ) {
    super(undefined, emptyFolder);
  }

  get uid(): string {
    return this.state().piece(this.cluster, "uid")?.id ?? "";
  }

  /** The name of a node's container. */
  container(node: string): string {
    return `${this.cluster}-${node}-${this.uid.slice(0, 8)}`;
  }

  async engine(...args: string[]): Promise<string> {
    return (await ContainerEngine.find()).run(args);
  }

  /** Goes through the container engine, so it works whatever the product has done to the node. */
  async onNode(node: string, script: string): Promise<string> {
    return (await this.engine("exec", this.container(node), "bash", "-ec", script)).trim();
  }

  /** From outside, as a user would: with the kubeconfig that the deploy wrote. */
  async kubectl(...args: string[]): Promise<string> {
    return succeeded(await this.runKubectl(...args)).stdout.trim();
  }

  async runKubectl(...args: string[]): Promise<Result> {
    const program = join(await ensureOfflineBundle(VERSION, console.log), "kubectl");
    const access = [`--kubeconfig=.kubeup/${this.cluster}/kubeconfig`, "--cache-dir=.kube"];
    return this.run(program, [...access, ...args]);
  }

  async get(...args: string[]) {
    return JSON.parse(await this.kubectl("get", ...args, "--output=json"));
  }

  /** Creates or updates objects, as a user would by hand. */
  send(...items: object[]): Promise<string> {
    this.write("by-hand.json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
    return this.kubectl("apply", "--server-side", "--filename=by-hand.json");
  }

  /** Empty if there is no such object. */
  uidOf(...args: string[]): Promise<string> {
    return this.kubectl("get", ...args, "--ignore-not-found", "--output=jsonpath={.metadata.uid}");
  }

  /** A chart whose templates are these objects. */
  writeChart(folder: string, objects: object[]): void {
    this.write(`${folder}/Chart.yaml`, "apiVersion: v2\nname: app\nversion: 1.0.0\n");
    this.write(
      `${folder}/templates/all.yaml`,
      objects.map((object) => `---\n${stringify(object, { lineWidth: 0 })}`).join(""),
    );
  }

  /** Whether the text stands in the state or in a run's record, as it is or in base64. */
  leaks(secret: string, ...outputs: string[]): boolean {
    const texts = [...outputs, this.stateText(), ...this.filesIn(".kubeup")];
    return texts.some((text) => text.includes(secret) || text.includes(btoa(secret).replace(/=+$/, "")));
  }

  async readyNodes(): Promise<string[]> {
    const { items }: { items: NodeObject[] } = await this.get("nodes");
    return items.filter(isReady).map(({ metadata }) => metadata.name);
  }

  /** Differs if anything on these nodes has restarted. */
  whatRuns(nodes: string[]): Promise<string[]> {
    return Promise.all(nodes.map((node) => this.onNode(node, WHAT_RUNS)));
  }

  /** The steps of `kubeup plan`, as `step` or `step node`. */
  async plannedSteps(): Promise<string[]> {
    const { tasks }: { tasks: Task[] } = JSON.parse(succeeded(await this.kubeup("plan", "--output=json")).stdout);
    return tasks.map(({ step, node }) => (node ? `${step} ${node}` : step));
  }

  /** Makes the machines and stops before the engine. */
  async makeMachines(): Promise<void> {
    succeeded(await this.apply(`-target=terraform_data.kubeup_${this.cluster}_spec`));
  }

  /** Has the machines that are made from now on start with nothing of Kubernetes. */
  async useBlankMachines(): Promise<void> {
    this.env.KUBEUP_NODE_IMAGE = await provideNodeImage(await ContainerEngine.find(), console.error);
  }

  /** The text of every file below a folder of the project. */
  filesIn(folder: string): string[] {
    return readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.includes(".terraform"))
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  }

  /** All that the container engine holds but for its cache, for comparing before and after. */
  async engineContents(): Promise<string[]> {
    const lists = [
      ["ps", "--all"],
      ["network", "ls"],
      ["volume", "ls"],
    ];
    return (await Promise.all(lists.map((list) => this.engine(...list, "--quiet"))))
      .flatMap((ids) => ids.split("\n"))
      .filter((id) => !id.startsWith("kubeup-prepared-"))
      .sort();
  }

  /** For `afterAll`: removes the machines even when a test has left the cluster broken. */
  async cleanUp(): Promise<void> {
    if (process.env.KUBEUP_TEST_KEEP) return console.log(`Kept the cluster of ${this.root}`);
    if (this.uid) succeeded(await this.terraform("destroy", "-auto-approve", "-input=false"));
    this.remove();
  }
}

/** Retries until `check` stops throwing. */
export function eventually(seconds: number, check: () => Promise<unknown>): Promise<void> {
  return waitUntilSettled(seconds, () =>
    check().then(
      () => [],
      (error) => [String(error)],
    ),
  );
}
