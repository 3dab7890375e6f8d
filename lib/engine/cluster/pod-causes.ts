import { bulleted, KubeupError, messageOf } from "../../support/errors";
import type { Session } from "../ssh/session";
import type { Kubectl } from "./kubectl";
import { isReady, type KubeObject, type PodObject, podTrouble } from "./objects";

const MOST_PODS = 3;
const MOST_EVENTS = 3;
/** A pod that will start has mostly done so by then. */
const EARLY_SECONDS = 30;

interface EventObject extends KubeObject {
  readonly involvedObject: { readonly kind?: string; readonly name?: string };
  readonly reason?: string;
  readonly message?: string;
  readonly lastTimestamp?: string | null;
  readonly eventTime?: string | null;
}

const timeOf = ({ lastTimestamp, eventTime }: EventObject): string => lastTimestamp ?? eventTime ?? "";

function describePods(pods: readonly PodObject[], events: readonly EventObject[]): string[] {
  const inOrder = events.toSorted((a, b) => timeOf(a).localeCompare(timeOf(b)));
  const lastOf = (name: string): string[] => {
    const own = inOrder.filter(({ involvedObject }) => involvedObject.name === name);
    return [...new Set(own.map(({ reason, message }) => `${reason}: ${message}`))].slice(-MOST_EVENTS);
  };
  const troubled = pods.filter((pod) => !isReady(pod) && pod.status.phase !== "Succeeded").slice(0, MOST_PODS);
  // A pod that admission refuses is never there, and one whose claim gets no volume has no node.
  const isCause = ({ reason }: EventObject): boolean =>
    troubled.length === 0
      ? reason === "FailedCreate"
      : reason === "ProvisioningFailed" && troubled.some(({ spec }) => !spec.nodeName);
  const others = inOrder.filter(isCause).slice(-1);
  return [
    ...troubled.map((pod) => [podTrouble(pod), ...lastOf(pod.metadata.name)].join("\n")),
    ...others.map(({ involvedObject: { kind, name }, message }) => `${kind} ${name}: ${message}`),
  ];
}

async function causesIn(kubectl: Kubectl, namespaces: readonly string[]): Promise<string[]> {
  const ofNamespace = async (namespace: string): Promise<string[]> => {
    const [pods, events] = await Promise.all([
      kubectl.list<PodObject>("pods", { namespace }),
      kubectl.list<EventObject>("events", { namespace, fields: "type=Warning" }),
    ]);
    return describePods(pods, events);
  };
  // Whatever has failed is still to be told, if the API is why.
  return (await Promise.all([...new Set(namespaces)].map(ofNamespace)).catch(() => [])).flat();
}

/** Runs work that waits for pods. If it takes long, and again if it fails, the pods that do not run are shown. */
export async function withPodCauses<T>(
  { session, kubectl }: { readonly session: Session; readonly kubectl: Kubectl },
  namespaces: readonly string[],
  work: () => Promise<T>,
): Promise<T> {
  let told: Promise<void> | undefined;
  const tell = async (): Promise<void> => {
    const causes = await causesIn(kubectl, namespaces);
    if (causes.length > 0) session.notice(bulleted("Still waiting for:", causes));
  };
  const timer = setTimeout(() => void (told = tell()), EARLY_SECONDS * 1000);
  try {
    return await work();
  } catch (error) {
    const causes = error instanceof KubeupError && error.kind === "failed" ? await causesIn(kubectl, namespaces) : [];
    throw causes.length > 0 ? new KubeupError("failed", bulleted(messageOf(error), causes)) : error;
  } finally {
    clearTimeout(timer);
    await told;
  }
}
