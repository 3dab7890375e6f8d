import { chmodSync } from "node:fs";
import { KubeupError, messageOf } from "../../lib/support/errors";
import { run } from "../../lib/support/process";
import { waitUntilSettled } from "../../lib/support/wait";
import { deployment } from "../../test/helpers/objects";
import { succeeded } from "../../test/helpers/project";
import { watchApi } from "../../test/helpers/watchers";
import { BenchProject, LARGE, nameOf, NEWER, type Shape, SMALL, warmUp } from "./clusters";
import type { Trial } from "./trial";

type Time = Parameters<Trial<string>>[0];

/** For what takes under two seconds, of which one hiccup would decide a single sample. */
const REPEATS = 3;
const NODE_PORT = 30080;

/** The most commands that an apply with nothing to do sends to one node, besides the lock that each master holds. */
async function countRoundTrips(project: BenchProject): Promise<number> {
  project.write("spy/ssh", '#!/bin/bash\necho "$*" >>"$0.log"\nPATH=${PATH#*:} exec ssh "$@"\n');
  chmodSync(project.path("spy/ssh"), 0o755);
  project.env.PATH = `${project.path("spy")}:${process.env.PATH}`;
  await project.must("Nothing to do.", "apply");
  delete project.env.PATH;
  const calls = project.read("spy/ssh.log").split("\n");
  const counts = project.nodes.map(({ name, ssh, isMaster }) => {
    const login = calls.find((call) => call.includes("ControlMaster=yes") && call.includes(` -p ${ssh.port} `));
    const socket = / -S \S+ /.exec(login ?? "")?.[0];
    if (!socket) throw new KubeupError("failed", `The apply made no connection to ${name}.`);
    return calls.filter((call) => call !== login && call.includes(socket)).length - (isMaster ? 1 : 0);
  });
  return Math.max(...counts);
}

function onBlankMachines(
  shape: Shape,
  then?: (project: BenchProject, ...report: Parameters<Trial<string>>) => Promise<void>,
): Trial<string> {
  return (time, note) =>
    BenchProject.use(shape, async (project) => {
      const logins = await project.makeBlankMachines();
      await time(`kubeup apply, ${nameOf(shape)}`, async () => {
        await project.must("Done", "apply", "--found", "--skip-smoke");
        await logins.awaitReady();
      });
      // The smoke test is still owed, and shows that the cluster which was timed works.
      await project.up();
      await time(`nothing to do, ${nameOf(shape)}`, () => project.must("Nothing to do.", "apply"));
      note(`nothing to do, ${nameOf(shape)}, round trips`, await countRoundTrips(project));
      await then?.(project, time, note);
    });
}

export const smallApply = onBlankMachines(SMALL);

export const largeApply = onBlankMachines(LARGE);

export const largeUpgrade = onBlankMachines(LARGE, async (project, time, note) => {
  const stopWatching = watchApi(project);
  await time("an upgrade", () => project.declare({ ...LARGE, version: NEWER }).up());
  note("an upgrade, the API's longest silence", await stopWatching());
});

async function quickVerbs(project: BenchProject, time: Time): Promise<void> {
  const logins = project.logins();
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await time("kubeup up with nothing to do", () => project.must("Nothing to change.", "up"));
    await time("terraform plan", async () => succeeded(await project.terraform("plan", "-detailed-exitcode")));
    await time("node -e 0", () => run("node", ["-e", "0"]));
    await time("ssh node true", () => logins.ssh(logins.hosts[0] ?? "", "true"));
    await time("kubeup status", () => project.must("Ready", "status"));
    await time("kubeup credential", () => project.must("clientKeyData", "credential"));
    await time("kubeup kubeconfig", () => project.must("kubeconfig", "kubeconfig"));
  }
}

async function stopAndStart(project: BenchProject, time: Time): Promise<void> {
  const script = "trap exit TERM; echo open >/dev/shm/index.html; /bin/busybox httpd -f -p 8080 -h /dev/shm & wait";
  const spec = { type: "NodePort", selector: { app: "shop" }, ports: [{ port: 8080, nodePort: NODE_PORT }] };
  await project.send(deployment("shop", { script }), {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "shop" },
    spec,
  });
  const url = `http://${project.nodes.at(-1)?.address}:${NODE_PORT}/`;
  const awaitAnswer = (): Promise<void> =>
    waitUntilSettled(180, () =>
      fetch(url, { signal: AbortSignal.timeout(200) }).then(
        async (answer) => ((await answer.text()) === "open\n" ? [] : ["something else answers"]),
        (error) => [messageOf(error)],
      ),
    );
  await awaitAnswer();
  await time("kubeup stop", () => project.must("Stopped", "stop"));
  await Promise.all([
    time("kubeup start", () => project.must("runs", "start")),
    time("kubeup start, until a pod answers", awaitAnswer),
  ]);
}

export const aDay: Trial<string> = async (time) => {
  await warmUp();
  await BenchProject.use(SMALL, async (project) => {
    await time("kubeup up", () => project.up());
    await quickVerbs(project, time);
    await time("adding a minion", () => project.declare({ ...SMALL, minions: 3 }).up());
    await time("removing a minion", () => project.declare(SMALL).up());
    await stopAndStart(project, time);
    await time("kubeup down", () => project.must("Destroyed", "down", "--yes"));
  });
};

export const wholeDeploy: Trial<string> = async (time) => {
  await warmUp();
  await BenchProject.use(SMALL, (project) =>
    time("cdktf deploy", async () => {
      const { text } = succeeded(await project.deploy());
      if (!text.includes("Smoke test passed")) throw new KubeupError("failed", `No smoke test ran. ${text}`);
    }),
  );
};
