// The real cluster of a soak, what can be done to it, and what must hold afterwards.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { ContainerEngine } from "../../lib/drivers/containers/engine";
import { provideNodeImage } from "../../lib/setup/node-image";
import { lastLines } from "../../lib/support/errors";
import { terraformProgram } from "../../lib/support/terraform";
import { eventually, LiveProject } from "../helpers/live-project";
import { boundClaim, deployment } from "../helpers/objects";
import { hostsImage } from "../helpers/own-hosts";
import { type Result, succeeded } from "../helpers/project";
import { Canaries, SECRET_PREFIX } from "./canaries";
import { CLUSTER, fullName, type Model, sourceOf } from "./model";

const WALL =
  "table ip wall { chain in { type filter hook input priority -300; iif != lo drop; }; chain out { type filter hook output priority -300; oif != lo drop; }; }";

export type Fault = "stopped" | "frozen" | "cut off";

export class World {
  readonly project = new LiveProject(CLUSTER);
  readonly canaries = new Canaries(this.project);
  /** The counter's value when the last backup began. */
  private backedUp = 0;
  private printed: string[] = [];
  private model!: Model;
  /** Such a step has been shown to touch nothing. */
  private wasRefused = false;

  async create(model: Model): Promise<void> {
    const { project } = this;
    project.env.KUBEUP_NODE_IMAGE = hostsImage(
      await provideNodeImage(await ContainerEngine.find(), console.log),
      "storage-image",
    );
    const url = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "url" },
      data: { url: "{{ .Values.url | b64enc }}" },
    };
    const app = deployment("app", { container: { env: [{ name: "ROUND", value: "r{{ .Values.replicas }}" }] } });
    project.writeChart("chart", [app, url, ...boundClaim("orders")]);
    await this.deploy({ ...model, chart: model.chart ?? 0 });
    if (model.chart === undefined) await this.deploy(model);
    await this.canaries.plant();
    if (model.hasBackup) await this.backUp();
  }

  /** Has a command's output searched for the secret. */
  private seen(result: Result): Result {
    this.printed.push(result.stdout, result.stderr);
    return result;
  }

  async write(model: Model): Promise<void> {
    this.model = model;
    this.project.env.CANARY = `${SECRET_PREFIX}-${model.secretVersion}`;
    await this.project.define(sourceOf(model)).synth();
  }

  async tryDeploy(model: Model, ...flags: string[]): Promise<Result> {
    await this.write(model);
    return this.seen(await this.project.terraform("apply", "-auto-approve", "-input=false", "-no-color", ...flags));
  }

  async deploy(model: Model, ...flags: string[]): Promise<Result> {
    return succeeded(await this.tryDeploy(model, ...flags));
  }

  async tryKubeup(...args: string[]): Promise<Result> {
    return this.seen(await this.project.kubeup(...args));
  }

  async kubeup(...args: string[]): Promise<Result> {
    return succeeded(await this.tryKubeup(...args));
  }

  async withVariables<T>(variables: Record<string, string>, work: () => Promise<T>): Promise<T> {
    Object.assign(this.project.env, variables);
    try {
      return await work();
    } finally {
      for (const name of Object.keys(variables)) delete this.project.env[name];
    }
  }

  /** After a fault, a run may fail. Then its message must say to run it again, and that must finish it. */
  async finish(attempt: () => Promise<Result>): Promise<void> {
    for (let triesLeft = 3; ; triesLeft--) {
      const result = await attempt();
      if (result.code === 0) return;
      if (triesLeft === 0 || !/(run|deploy) (it |this )?again|The lock ends with that run/i.test(result.text))
        succeeded(result);
      console.log(
        `     again, after: ${/(?:The run stopped|Another run|Nothing was done|refuses|Preflight found).{0,300}/.exec(result.text)?.[0] ?? lastLines(result.text, 1).slice(-300)}`,
      );
    }
  }

  /** The attempt must fail with these words, and touch nothing. The code is then put back. */
  async refuses(words: string, attempt: () => Promise<Result>): Promise<void> {
    const { project, model } = this;
    const look = async () => ({
      containers: await project.engineContents(),
      nodes: await project.kubectl(
        "get",
        "nodes",
        "--output=jsonpath={.items[*]['metadata.uid','spec.unschedulable']}",
      ),
      resources: project
        .state()
        .entries()
        .map(({ address, ids }) => [address, ids[0]]),
    });
    const before = await look();
    const { code, text } = await attempt();
    assert(code !== 0 && text.includes(words), `not refused with "${words}": ${text.slice(-1500)}`);
    assert.deepEqual(await look(), before, "a refusal has touched something");
    this.wasRefused = true;
    await this.write(model);
  }

  /** Resolves once the newest runs have logged these words, or `ended` has settled. */
  async awaitLog(words: RegExp, ended: Promise<unknown>, earlier: string[]): Promise<void> {
    let hasEnded = false;
    void ended.finally(() => (hasEnded = true));
    await eventually(600, async () => {
      const logs = this.runs().filter((run) => !earlier.includes(run));
      assert(hasEnded || logs.some((run) => words.test(this.project.read(`.kubeup/${CLUSTER}/runs/${run}/run.log`))));
    });
  }

  runs(): string[] {
    return readdirSync(this.project.path(`.kubeup/${CLUSTER}/runs`));
  }

  /** Starts a deploy, and kills Terraform with all that it has started once `moment` resolves. */
  async killDeploy(model: Model, moment: (ended: Promise<unknown>) => Promise<unknown>): Promise<void> {
    await this.write(model);
    const { stackDirectory: cwd, env } = this.project;
    const options = { cwd, env: { ...process.env, ...env }, detached: true, stdio: "ignore" } as const;
    const child = spawn(terraformProgram(), ["apply", "-auto-approve", "-input=false"], options);
    const ended = once(child, "exit");
    await Promise.race([moment(ended), ended]);
    if (child.exitCode === null) process.kill(-child.pid!, "SIGKILL");
    await ended;
  }

  /** Ends the scripts that hold a node's share of the lock. */
  breakLock(node: string): Promise<string> {
    const holders = "find /proc/[0-9]*/fd/8 -lname /run/kubeup.lock 2>/dev/null | cut -d/ -f3";
    return this.project.onNode(node, `for id in $(${holders}); do kill -KILL $id || true; done`);
  }

  async inflict(fault: Fault, node: string): Promise<() => Promise<unknown>> {
    const { project } = this;
    const container = project.container(node);
    if (fault === "cut off") await project.onNode(node, `nft '${WALL}'`);
    else await project.engine(...(fault === "stopped" ? ["stop", "--time=0"] : ["pause"]), container);
    if (fault === "cut off") return () => project.onNode(node, "nft delete table ip wall");
    return () => project.engine(fault === "stopped" ? "start" : "unpause", container);
  }

  deleteMachine(node: string): Promise<string> {
    return this.project.engine("rm", "--force", "--volumes", "--time=0", this.project.container(node));
  }

  address(node: string, piece = "machine"): string {
    return `terraform_data.kubeup_${CLUSTER}_${piece}["${fullName(node)}"]`;
  }

  async backUp(): Promise<void> {
    this.backedUp = this.canaries.acknowledged;
    await this.kubeup("backup", "--force", "backups/last.tar.gz");
  }

  /** What was written after the backup began may go, and nothing else. */
  async restore(): Promise<void> {
    await this.canaries.pause();
    await this.kubeup("restore", "--yes", "backups/last.tar.gz");
    this.canaries.acknowledged = this.backedUp;
    this.canaries.resume();
  }

  async awaitHealth(): Promise<void> {
    await eventually(300, () => this.kubeup("status"));
    await eventually(120, async () => assert.match((await this.kubeup("volume", "list")).stdout, / Healthy /));
  }

  async check(step: number): Promise<void> {
    const { project } = this;
    if (!this.wasRefused) await this.awaitHealth();
    const plans = this.wasRefused ? [] : [project.plannedSteps(), project.pendingChanges()];
    const [work] = await Promise.all([Promise.all(plans), this.canaries.check(step, project.env.CANARY!)]);
    assert.deepEqual(work.flat(), [], "the step has left work to do");
    this.wasRefused = false;
    assert(!project.leaks(SECRET_PREFIX, ...this.printed, ...project.filesIn("cdktf.out")), "the secret has leaked");
    this.printed = [];
  }
}
