// What must outlive every step.
import assert from "node:assert/strict";
import { request } from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { dataFolder } from "../../lib/engine/storage/layout";
import { eventually, type LiveProject } from "../helpers/live-project";
import { configMap } from "../helpers/objects";
import { FILES, KEEPER, STORES } from "./model";

const COUNTER = "/api/v1/namespaces/default/configmaps/counter";
export const SECRET_PREFIX = "soak-canary";

export class Canaries {
  /** The last value that the API has acknowledged. */
  acknowledged = 0;
  private lost?: string;
  private writing?: Promise<void>;
  private isWriting = false;
  private claims = "";
  private readonly lines = { local: [] as string[], shared: [] as string[] };

  constructor(private readonly project: LiveProject) {}

  async plant(): Promise<void> {
    await this.project.send(configMap("counter", { value: "0" }));
    await this.replantLocal();
    this.claims = await this.claimIds();
    this.resume();
  }

  /** After a step whose consent gave that volume up. */
  async replantLocal(): Promise<void> {
    this.lines.local = [];
    await this.project.onNode(KEEPER, `mkdir -p ${FILES}; : >${FILES}/log`);
  }

  resume(): void {
    this.isWriting = true;
    this.writing = (async () => {
      while (this.isWriting) await Promise.all([this.count().catch(() => undefined), sleep(500)]);
    })();
  }

  async pause(): Promise<void> {
    this.isWriting = false;
    await this.writing;
  }

  /** Adds a line to each file, and reads all of them back. */
  async check(step: number, secret: string): Promise<void> {
    const { project, lines } = this;
    const before = this.acknowledged;
    await eventually(90, async () =>
      assert(this.lost !== undefined || this.acknowledged > before, "no write is acknowledged"),
    );
    assert.equal(this.lost, undefined);
    assert.equal(atob((await project.get("secret/canary")).data.password), secret, "the Secret");
    assert.equal(await this.claimIds(), this.claims, "the claims");

    lines.local.push(`${step}`);
    assert.equal(await project.onNode(KEEPER, `echo ${step} >>${FILES}/log; cat ${FILES}/log`), lines.local.join("\n"));
    const [writer, reader] = step % 2 === 0 ? STORES : STORES.toReversed();
    const folder = dataFolder("shared");
    lines.shared.push(`${step}`);
    await eventually(120, () =>
      project.onNode(writer, `echo ${step} | timeout 20 dd of=${folder}/${step} conv=fsync status=none`),
    );
    await eventually(120, async () => {
      const read = await project.onNode(reader, `cd ${folder}; timeout 20 cat ${lines.shared.join(" ")}`);
      assert.equal(read, lines.shared.join("\n"), "the replicated volume");
    });
  }

  private claimIds(): Promise<string> {
    return this.project.kubectl("get", "pvc/files", "pvc/orders", "--output=jsonpath={.items[*].metadata.uid}");
  }

  /** Reads and then writes, so that a value which has gone back is seen before it is overwritten. */
  private async count(): Promise<void> {
    const object = await this.call("GET");
    const value = Number(object.data.value);
    if (value < this.acknowledged) this.lost ??= `the counter went back from ${this.acknowledged} to ${value}`;
    await this.call("PUT", { ...object, data: { value: String(value + 1) } });
    this.acknowledged = value + 1;
  }

  private call(method: string, body?: object) {
    const { clusters, users } = parse(this.project.read(`.kubeup/${this.project.cluster}/kubeconfig`));
    const [{ cluster }, { user }] = [clusters[0], users[0]];
    const options = {
      method,
      ca: atob(cluster["certificate-authority-data"]),
      cert: atob(user["client-certificate-data"]),
      key: atob(user["client-key-data"]),
      headers: { "content-type": "application/json" },
      agent: false,
      signal: AbortSignal.timeout(5000),
    };
    return new Promise<{ data: { value: string } }>((resolve, reject) => {
      request(cluster.server + COUNTER, options, (response) => {
        if (response.statusCode === 200) json(response).then(resolve as never, reject);
        else reject(new Error(`status ${response.resume().statusCode}`));
      })
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  }
}
