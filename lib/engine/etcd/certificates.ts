import { DEFAULT_LIFETIME_DAYS } from "../../spec/certificates";
import type { Spec } from "../../spec/schema";
import { ETCD_CONFIG } from "../layout";
import type { Values } from "../transport/script";
import type { Shell } from "../transport/shell";

export function signingValues({ certificates }: Spec): Values {
  return { DAYS: certificates?.lifetimeDays ?? DEFAULT_LIFETIME_DAYS.lifetimeDays };
}

/** The member keeps its own key, and the master that of the CA. Only the public parts travel. */
export async function issueMemberCertificate(master: Shell, member: Shell, spec: Spec): Promise<void> {
  const { name, address } = member.node;
  const publicKey = await member.run("etcd/certificates", { ACTION: "key" }, { answers: true });
  const values = { ACTION: "sign", NAME: name, ADDRESS: address, PUBLIC_KEY: publicKey, ...signingValues(spec) };
  const chain = await master.run("etcd/certificates", values, { answers: true });
  await member.run("etcd/certificates", { ACTION: "install", CHAIN: chain });
}

export async function issueMasterCertificates(master: Shell): Promise<void> {
  await master.run("etcd/master-certificates", { CONFIG: ETCD_CONFIG });
}
