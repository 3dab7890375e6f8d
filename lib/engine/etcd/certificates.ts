import { ETCD_CONFIG } from "../layout";
import type { Shell } from "../transport/shell";

const DAYS = 365;

/** The member keeps its own key, and the master that of the CA. Only the public parts travel. */
export async function issueMemberCertificate(master: Shell, member: Shell): Promise<void> {
  const { name, address } = member.node;
  const publicKey = await member.run("etcd/certificates", { ACTION: "key" }, { answers: true });
  const values = { ACTION: "sign", NAME: name, ADDRESS: address, PUBLIC_KEY: publicKey, DAYS };
  const chain = await master.run("etcd/certificates", values, { answers: true });
  await member.run("etcd/certificates", { ACTION: "install", CHAIN: chain });
}

export async function issueMasterCertificates(master: Shell): Promise<void> {
  await master.run("etcd/master-certificates", { CONFIG: ETCD_CONFIG });
}
