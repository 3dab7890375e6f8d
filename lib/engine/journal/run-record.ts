import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Spec } from "../../spec/schema";
import { writePrivateFile } from "../../support/files";
import { clusterPath } from "../../support/paths";
import { describeEvent, type RunEvent } from "./events";

/** The spec and the log of one run, in `.kubeup/<cluster>/runs/`. */
export class RunRecord {
  readonly logPath: string;

  constructor(spec: Spec, verb: string) {
    const time = new Date().toISOString().replace(/:|\.\d+/g, "");
    const directory = clusterPath(spec.name, "runs", `${time}-${verb}-${process.pid}`);
    writePrivateFile(join(directory, "spec.json"), `${JSON.stringify(spec, null, 2)}\n`);
    this.logPath = join(directory, "run.log");
  }

  add(event: RunEvent): void {
    appendFileSync(this.logPath, `${new Date().toISOString()} ${describeEvent(event)}\n`, { mode: 0o600 });
  }
}
