import { MAX_MASTERS } from "../../spec/constants";
import { renewalValues } from "../certificates/renew";
import type { PlannedNode, Situation } from "../situation";
import { type ManagedFile, scriptFile, timerFiles } from "./managed-file";

const SCRIPT = "/usr/local/sbin/kubeup-renew-certificates";

/** Each master has its own part of every hour, and its job is stopped before the next one's begins. */
const TURN_MINUTES = Math.floor(60 / MAX_MASTERS);

export function renewalFiles(node: PlannedNode, { spec, masters }: Situation): ManagedFile[] {
  if (!node.isMaster || spec.certificates?.autoRenew === false) return [];
  const minute = masters.findIndex(({ name }) => name === node.name) * TURN_MINUTES;
  return [
    scriptFile(SCRIPT, "certificates/renew", {
      ...renewalValues(node, spec, masters),
      FORCE: false,
      HOLDS_LOCK: false,
    }),
    ...timerFiles("kubeup-renew-certificates", {
      Unit: {
        Description: "Renews the control plane's certificates when they are due",
        After: "time-sync.target containerd.service",
        ConditionPathExists: "/etc/kubeup/membership.json",
      },
      Service: { ExecStart: SCRIPT, TimeoutStartSec: `${TURN_MINUTES - 1}min` },
      // A master that has just booted was down anyway, and may have been for too long to wait.
      Timer: { OnCalendar: `*-*-* *:${minute}:00 UTC`, OnBootSec: "5s", AccuracySec: "1s" },
    }),
  ];
}
