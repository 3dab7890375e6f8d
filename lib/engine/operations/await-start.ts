import { KubeupError, messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import { Kubectl } from "../cluster/kubectl";
import { CONTROL_PLANE } from "../cluster/managed";
import type { KubeObject } from "../cluster/objects";
import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Session } from "../ssh/session";
import type { Shell } from "../ssh/shell";
import { smokeTestUnderLock } from "./smoke/test";

const SECONDS = 180;

const wake = script(__dirname, "wake", { ACTION: ["await-api", "booted", "restart-kubelet"] }, TEXT);

interface Lease extends KubeObject {
  readonly spec: { readonly renewTime?: string };
}

async function firstToAnswer(session: Session): Promise<Shell> {
  const shells = session.masters.map((master) => session.shell(master, "start"));
  let first: Shell | undefined;
  await waitUntilSettled(SECONDS, () =>
    Promise.any(shells.map((shell) => wake(shell, { ACTION: "await-api" }).then(() => (first ??= shell)))).then(
      () => [],
      async ({ errors }: AggregateError) => {
        // A connection that has failed is not tried again otherwise.
        const isLost = errors.some((error) => error instanceof KubeupError && error.kind === "unreachable");
        if (isLost) await Promise.all(session.masters.map(({ name }) => session.fleet.drop(name)));
        return errors.map(messageOf);
      },
    ),
  );
  return first as Shell;
}

/** A new controller manager or scheduler would wait 15 s for a holder that ended with its machine. */
async function endOldLeases(master: Shell): Promise<void> {
  const kubectl = new Kubectl(master);
  const [booted, leases] = await Promise.all([wake(master, { ACTION: "booted" }), kubectl.list<Lease>("leases")]);
  const old = leases
    .filter(({ spec }) => Date.parse(spec.renewTime ?? "") < Date.parse(booted.trim()))
    .map(({ metadata }) => metadata.name)
    .filter((name) => CONTROL_PLANE.some((component) => component === name));
  if (old.length > 0) await kubectl.run(["delete", "leases", ...old, "--ignore-not-found", "--wait=false"]);
}

/**
 * The Nodes still say Ready from before the machines were stopped, so only the smoke test tells that they work.
 * @param started the machines that were stopped until now
 */
export async function awaitStart(session: Session, started: readonly string[]): Promise<void> {
  const wereAllDown = session.masters.every(({ name }) => started.includes(name));
  const woken = wereAllDown ? session.nodes.filter(({ name }) => started.includes(name)) : [];
  await session.timed("await-api", "Wait for the API", async () => {
    const [master] = await Promise.all([firstToAnswer(session), session.connect(woken)]);
    await Promise.all([
      wereAllDown && endOldLeases(master),
      session.inParallel(woken, (node) => wake(session.shell(node, "start"), { ACTION: "restart-kubelet" })),
    ]);
  });
  await smokeTestUnderLock(session);
}
