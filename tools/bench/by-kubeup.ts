import { chmodSync } from "node:fs";
import { KubeupError } from "../../lib/support/errors";
import { succeeded } from "../../test/helpers/project";
import {
  awaitReady,
  type ClusterMeasurement,
  type Machines,
  type Shape,
  withFreshMachines,
  withProject,
} from "./machines";
import type { Trial } from "./trial";

async function applyNothing({ project }: Machines): Promise<void> {
  const tasks = succeeded(await project.kubeup("apply")).stdout;
  if (tasks.trim() !== "Nothing to do.") throw new KubeupError("failed", `The apply still found work. ${tasks}`);
}

/** The most commands that an apply with nothing to do sends to one node, besides the lock that each master holds. */
async function countRoundTrips(machines: Machines): Promise<number> {
  const { project, nodes } = machines;
  project.write("spy/ssh", '#!/bin/bash\necho "$*" >>"$0.log"\nPATH=${PATH#*:} exec ssh "$@"\n');
  chmodSync(project.path("spy/ssh"), 0o755);
  project.env.PATH = `${project.path("spy")}:${process.env.PATH}`;
  await applyNothing(machines);
  const calls = project.read("spy/ssh.log").split("\n");
  const counts = nodes.map(({ name, ssh, isMaster }) => {
    const login = calls.find((call) => call.includes("ControlMaster=yes") && call.includes(` -p ${ssh.port} `));
    const socket = / -S \S+ /.exec(login ?? "")?.[0];
    if (!socket) throw new KubeupError("failed", `The apply made no connection to ${name}.`);
    return calls.filter((call) => call !== login && call.includes(socket)).length - (isMaster ? 1 : 0);
  });
  return Math.max(...counts);
}

export const kubeupApply =
  (shape: Shape): Trial<ClusterMeasurement> =>
  (time, note) =>
    withFreshMachines(shape, async (machines) => {
      await time(`kubeup apply, ${shape.name}`, async () => {
        succeeded(await machines.project.kubeup("apply", "--found", "--skip-smoke"));
        await awaitReady(machines);
      });
      // The smoke test is still owed, and shows that the cluster which was timed works.
      succeeded(await machines.project.kubeup("apply"));
      await time(`nothing to do, ${shape.name}`, () => applyNothing(machines));
      note(`nothing to do, ${shape.name}, round trips`, await countRoundTrips(machines));
    });

export const wholeDeploy =
  (shape: Shape): Trial<ClusterMeasurement> =>
  (time) =>
    withProject(shape, (project) =>
      time(`cdktf deploy, ${shape.name}`, async () => {
        const { text } = succeeded(await project.deploy());
        if (!text.includes("Smoke test passed")) throw new KubeupError("failed", `No smoke test ran. ${text}`);
      }),
    );
