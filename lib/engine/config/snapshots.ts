import { bytesOf } from "../files/user-files";
import { SNAPSHOTS_FOLDER } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { proxySettings } from "../software/proxy";
import { type ManagedFile, scriptFile, timerFiles } from "./managed-file";

const SAVE = "/usr/local/sbin/kubeup-save-etcd";
const SCRIPT = "/usr/local/sbin/kubeup-snapshot";
const COPY = "/etc/kubeup/copy-snapshot.sh";

/** Every member takes its own, so that they outlast any one machine. */
export function snapshotFiles(node: PlannedNode, situation: Situation): ManagedFile[] {
  const { spec, etcdNodes } = situation;
  if (!node.holdsEtcd || !spec.snapshots) return [];
  const { intervalHours, keep, maxDiskPercent = 100, copyCommand } = spec.snapshots;
  const hours = Array.from({ length: 24 / intervalHours }, (_, index) => index * intervalHours);
  // One member after the other, since reading the whole database slows it.
  const minute = etcdNodes.findIndex(({ name }) => name === node.name) * 8 + 4;
  const values = { FOLDER: SNAPSHOTS_FOLDER, NODE_NAME: node.name, KEEP: keep, MAX_DISK_PERCENT: maxDiskPercent, SAVE };
  return [
    scriptFile(SAVE, "upgrade/snapshot", {}),
    scriptFile(SCRIPT, "backup/scheduled-snapshot", {
      ...values,
      COPY: copyCommand ? COPY : "",
      PROXY: proxySettings(situation),
    }),
    ...(copyCommand ? [{ path: COPY, content: bytesOf(copyCommand), mode: "600" }] : []),
    ...timerFiles("kubeup-snapshot", {
      Unit: { Description: "Takes a snapshot of etcd", ConditionPathExists: "/var/lib/etcd/member" },
      // With a user named, systemd sets HOME, where tools that copy look for their credentials.
      Service: { ExecStart: SCRIPT, User: "root", TimeoutStartSec: "50min" },
      Timer: { OnCalendar: `*-*-* ${hours.join(",")}:${minute}:00 UTC`, Persistent: "true" },
    }),
  ];
}
