// After the control plane has restarted, the controller manager may lack a leader for 15 s, and a kube-proxy may pause
// before it watches again. A pod that was evicted meanwhile would go on being sent requests.
import { randomBytes } from "node:crypto";
import { OWN_PREFIX } from "../../spec/constants";
import type { Node } from "../../spec/nodes";
import { SYSTEM_NAMESPACE } from "../../spec/workloads";
import { KubeupError, lastLines } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { Kubectl } from "../cluster/kubectl";
import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Session } from "../ssh/session";

const LABEL = `${OWN_PREFIX}canary`;
const SECONDS = 120;

const readNews = script(__dirname, "catch-up", { SEEN: "text?" }, TEXT);

async function sendCanary(kubectl: Kubectl): Promise<void> {
  const name = `kubeup-canary-${randomBytes(3).toString("hex")}`;
  const metadata = { name, namespace: SYSTEM_NAMESPACE, labels: { [LABEL]: name } };
  const service = {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { selector: metadata.labels, ports: [{ port: 1 }] },
  };
  await kubectl.put("services", service);
  await waitUntilSettled(SECONDS, async () => {
    const slices = await kubectl.list("endpointslices", { labels: `${LABEL}=${name}` });
    return slices.length > 0 ? [] : ["the controller manager does not keep the Services' endpoints"];
  });
}

async function catchUp(session: Session, kubectl: Kubectl, nodes: readonly Node[]): Promise<void> {
  const ask = async (node: Node, values = {}): Promise<string> =>
    (await readNews(session.shell(node, "catch-up"), values).catch(() => "")).trim();
  const seen = await session.inParallel(nodes, async (node) => ({ node, SEEN: await ask(node) }));
  await sendCanary(kubectl);
  await session.inParallel(
    seen.filter(({ SEEN }) => SEEN),
    ({ node, SEEN }) => ask(node, { SEEN }),
  );
}

/** Returns once a change of a Service's endpoints reaches these nodes. What keeps it from telling stops nothing. */
export async function catchUpServices(session: Session, kubectl: Kubectl, nodes: readonly Node[]): Promise<void> {
  try {
    await session.timed("catch-up", "Wait until Services follow their pods", () =>
      catchUp(session, kubectl, nodes).finally(() =>
        kubectl.run(["delete", "services", `--selector=${LABEL}`, "--wait=false"]),
      ),
    );
  } catch (error) {
    if (!(error instanceof KubeupError) || error.kind !== "failed") throw error;
    session.notice(
      `Warning: Services may be slow to drop the pods that are evicted next: ${lastLines(error.message, 1)}`,
    );
  }
}
