import { randomInt } from "node:crypto";
import { API_URL } from "../config/kubeadm";
import type { Shell } from "../transport/shell";

const MINUTE = 60_000;
const LIFETIME_MINUTES = 15;
/** What remains of the lifetime after this is enough for one join. */
const HANDED_OUT_MINUTES = 3;

export interface JoinTicket {
  readonly token: string;
  /** A kubeconfig with the API's address and CA, and no credentials. */
  readonly discovery: string;
}

function randomText(length: number): string {
  return Array.from({ length }, () => randomInt(36).toString(36)).join("");
}

async function issue(master: Shell): Promise<JoinTicket> {
  const [id, secret] = [randomText(6), randomText(16)];
  const token = {
    apiVersion: "v1",
    kind: "Secret",
    type: "bootstrap.kubernetes.io/token",
    metadata: { name: `bootstrap-token-${id}`, namespace: "kube-system" },
    stringData: {
      "token-id": id,
      "token-secret": secret,
      expiration: "@EXPIRATION@",
      "usage-bootstrap-authentication": "true",
      "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
    },
  };
  const ca = await master.run(
    "cluster/join-tickets",
    { LIFETIME_MINUTES },
    { input: JSON.stringify(token), answers: true },
  );
  const clusters = [{ name: "", cluster: { server: API_URL, "certificate-authority-data": ca } }];
  return { token: `${id}.${secret}`, discovery: JSON.stringify({ apiVersion: "v1", kind: "Config", clusters }) };
}

/** Nodes that join at about the same time share one short-lived token. */
export class JoinTickets {
  private current?: { readonly ticket: Promise<JoinTicket>; readonly until: number };

  constructor(private readonly master: Shell) {}

  get(): Promise<JoinTicket> {
    if (!this.current || Date.now() > this.current.until) {
      this.current = { ticket: issue(this.master), until: Date.now() + HANDED_OUT_MINUTES * MINUTE };
    }
    return this.current.ticket;
  }
}
