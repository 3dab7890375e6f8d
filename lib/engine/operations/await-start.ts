import { API_PORT } from "../../spec/constants";
import { KubeupError, messageOf } from "../../support/errors";
import { except } from "../../support/lists";
import { waitUntilSettled } from "../../support/wait";
import { Kubectl } from "../cluster/kubectl";
import { CONTROL_PLANE } from "../cluster/managed";
import { pathOf } from "../cluster/resources";
import { staticPodsOn } from "../node/components/components";
import { API_URL } from "../node/components/kubeadm";
import { script } from "../ssh/script";
import type { Session } from "../ssh/session";
import type { Shell } from "../ssh/shell";
import { smokeTestUnderLock } from "./smoke/test";

const SECONDS = 180;

const wake = script(__dirname, "wake", {
  NODE: "text",
  API: "text",
  STATIC_PODS: "number",
  ELECTED: "list",
  LEASES: "text",
});

/** Only saves time, so it may fail. */
async function hasten(shell: Shell): Promise<void> {
  const { node } = shell;
  await wake(shell, {
    NODE: node.name,
    API: node.isMaster ? `https://${node.address}:${API_PORT}` : API_URL,
    STATIC_PODS: staticPodsOn(node).length,
    ELECTED: node.isMaster ? except(CONTROL_PLANE, ["kube-apiserver"]) : [],
    LEASES: pathOf("leases"),
  }).catch((error: unknown) => {
    if (!(error instanceof KubeupError)) throw error;
  });
}

function awaitAnyMaster(session: Session): Promise<void> {
  const { masters, fleet } = session;
  return waitUntilSettled(SECONDS, () =>
    Promise.any(
      masters.map((master) =>
        new Kubectl(session.shell(master, "start")).run(["get", "--raw=/readyz", "--request-timeout=5s"]),
      ),
    ).then(
      () => [],
      async ({ errors }: AggregateError) => {
        // A connection that has failed is not tried again otherwise.
        const isLost = errors.some((error) => error instanceof KubeupError && error.kind === "unreachable");
        if (isLost) await Promise.all(masters.map(({ name }) => fleet.drop(name)));
        return errors.map(messageOf);
      },
    ),
  );
}

/**
 * The Nodes still say Ready from before the machines were stopped, so only the smoke test tells that they work.
 * @param started the machines that were stopped until now
 */
export async function awaitStart(session: Session, started: readonly string[]): Promise<void> {
  const woken = session.nodes.filter(({ name }) => started.includes(name));
  await session.timed("await-api", "Wait for the API", async () => {
    await session.inParallel(woken, (node) => hasten(session.shell(node, "start")));
    await awaitAnyMaster(session);
  });
  await smokeTestUnderLock(session);
}
