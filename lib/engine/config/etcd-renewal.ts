import { holdsEtcdWithoutCa } from "../../spec/nodes";
import { lifetimeSeconds, longestSeconds } from "../certificates/renew";
import { signingValues } from "../etcd/certificates";
import type { PlannedNode, Situation } from "../situation";
import { type ManagedFile, scriptFile, timerFiles } from "./managed-file";

const CERTIFICATES = "/usr/local/sbin/kubeup-etcd-certificate";
const SCRIPT = "/usr/local/sbin/kubeup-renew-etcd";

/** A member on a master is renewed with that master's other certificates. */
export function etcdRenewalFiles(node: PlannedNode, { spec, etcdNodes }: Situation): ManagedFile[] {
  const members = etcdNodes.filter(holdsEtcdWithoutCa);
  const takesPart = node.isMaster ? members.length > 0 : holdsEtcdWithoutCa(node);
  if (!takesPart || spec.certificates?.autoRenew === false) return [];
  return [
    scriptFile(CERTIFICATES, "etcd/certificates", signingValues(spec)),
    scriptFile(SCRIPT, "etcd/renew", {
      CERTIFICATES,
      NODE_NAME: node.name,
      IS_MASTER: node.isMaster,
      MEMBERS: node.isMaster ? members.map(({ name, address }) => `${name}=${address}`) : [],
      LIFETIME_SECONDS: lifetimeSeconds(spec),
      LONGEST_SECONDS: longestSeconds(spec),
    }),
    ...timerFiles("kubeup-renew-etcd", {
      Unit: {
        Description: "Renews the certificates of etcd's own machines when they are due",
        After: "time-sync.target",
        ConditionPathExists: "/etc/kubeup/membership.json",
      },
      Service: { ExecStart: SCRIPT, TimeoutStartSec: "10min" },
      Timer: { OnCalendar: `*-*-* *:${node.isMaster ? 10 : 30}:00 UTC`, RandomizedDelaySec: "10min" },
    }),
  ];
}
