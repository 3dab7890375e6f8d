import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { KubeupError } from "../../support/errors";
import { listenFault, LOOPBACK } from "../../support/ports";
import { outcomeOf, start } from "../../support/process";
import { Kubectl } from "../cluster/kubectl";
import { findLead } from "../cluster/lead";
import type { KubeObject } from "../cluster/objects";
import { EVERYWHERE } from "../cluster/resources";
import type { Session } from "../ssh/session";

const POLL_MS = 2000;
const MANAGER = "kubeup-tunnel";
/** Not an address: kube-proxy would take that one over on every node. */
const INGRESS = [{ hostname: "localhost" }];

interface Service extends KubeObject {
  readonly spec: {
    readonly type: string;
    readonly clusterIP: string;
    readonly loadBalancerClass?: string;
    readonly ports: readonly { readonly port: number; readonly protocol: string }[];
  };
  readonly status: { readonly loadBalancer?: { readonly ingress?: readonly object[] } };
}

interface Forward {
  readonly label: string;
  readonly localPort: number;
  isOpen(): boolean;
  close(): Promise<unknown>;
}

const nameOf = ({ metadata }: Service): string => `${metadata.namespace}/${metadata.name}`;

/** Its own number if that can be had. Else 8080 for 80, and then the next that is free. */
async function localPortFor(port: number, taken: readonly number[]): Promise<number> {
  const first = port < 1024 ? port + 8000 : port + 1;
  for (const candidate of [port, ...Array.from({ length: 100 }, (_, offset) => first + offset)])
    if (candidate <= 65535 && !taken.includes(candidate) && !(await listenFault(candidate))) return candidate;
  throw new KubeupError("refused", `Neither ${port} nor any port from ${first} is free on ${LOOPBACK}.`);
}

/** Serves each LoadBalancer Service on this computer's loopback, through SSH to a master. */
class Tunnel {
  /** By the address in the cluster. */
  private readonly forwards = new Map<string, Forward>();
  private readonly marked = new Map<string, Service>();

  constructor(
    private readonly session: Session,
    private readonly kubectl: Kubectl,
    private readonly showsAddress: boolean,
    private readonly say: (line: string) => void,
  ) {}

  async follow(): Promise<void> {
    const all = await this.kubectl.list<Service>("services", EVERYWHERE);
    const services = all.filter(({ spec }) => spec.type === "LoadBalancer");
    const wanted = new Map<string, { label: string; port: number }>(
      services.flatMap((service) =>
        service.spec.ports
          .filter(({ protocol }) => protocol === "TCP")
          .map(
            ({ port }) => [`${service.spec.clusterIP}:${port}`, { label: `${nameOf(service)}:${port}`, port }] as const,
          ),
      ),
    );
    for (const [target, forward] of this.forwards) {
      if (wanted.has(target) && forward.isOpen()) continue;
      await forward.close();
      this.forwards.delete(target);
      this.say(`${forward.label} is no longer served.`);
    }
    for (const [target, { label, port }] of wanted)
      if (!this.forwards.has(target)) await this.open(target, label, port);
    if (!this.showsAddress) return;
    for (const service of services.filter(
      ({ spec, status }) => !spec.loadBalancerClass && !status.loadBalancer?.ingress,
    )) {
      await this.mark(service, INGRESS);
      this.marked.set(nameOf(service), service);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.forwards.values()].map((forward) => forward.close()));
    await Promise.all([...this.marked.values()].map((service) => this.mark(service, null)));
  }

  private async open(target: string, label: string, port: number): Promise<void> {
    const localPort = await localPortFor(
      port,
      [...this.forwards.values()].map((other) => other.localPort),
    );
    const route = this.session.fleet.routeTo(this.kubectl.shell.node);
    const flags = ["-S", "none", "-o", "ExitOnForwardFailure=yes", "-L", `${LOOPBACK}:${localPort}:${target}`];
    // The command ends with its input, so that no forward outlives this process.
    const child = start("ssh", [...flags, ...route.arguments(), "cat"]);
    const ended = outcomeOf(child, (line) => this.session.notice(`${label}: ${line}`), ["stderr"]);
    child.stdin.write("\n");
    const isUp = await Promise.race([once(child.stdout, "data").then(() => true), ended.then(() => false)]);
    if (!isUp) return;
    const close = (): Promise<unknown> => (child.kill(), ended);
    this.forwards.set(target, { label, localPort, isOpen: () => child.exitCode === null, close });
    this.say(`${label} is at ${LOOPBACK}:${localPort}`);
  }

  /** The Service may have gone meanwhile. */
  private async mark({ metadata: { name, namespace } }: Service, ingress: object | null): Promise<void> {
    const patch = JSON.stringify({ status: { loadBalancer: { ingress } } });
    const flags = [`--namespace=${namespace}`, "--subresource=status", "--type=merge", `--field-manager=${MANAGER}`];
    await this.kubectl.run(["patch", "service", name, ...flags, `--patch=${patch}`]).catch(() => undefined);
  }
}

export interface TunnelOptions {
  readonly signal: AbortSignal;
  /** Whether a Service that has no address gets `localhost`, for which a chart may be waiting. */
  readonly showsAddress: boolean;
  readonly say: (line: string) => void;
}

export async function serveTunnel(session: Session, { signal, showsAddress, say }: TunnelOptions): Promise<void> {
  const tunnel = new Tunnel(session, new Kubectl(await findLead(session, "tunnel")), showsAddress, say);
  say("Serving every LoadBalancer Service until Ctrl-C.");
  try {
    while (!signal.aborted) {
      await tunnel.follow();
      await sleep(POLL_MS, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await tunnel.close();
  }
}
