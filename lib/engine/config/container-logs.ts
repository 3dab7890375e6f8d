import { UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { KUBELET_DROP_INS, KUBELET_CONFIGURATION } from "./kubelet";
import { json, type ManagedFile } from "./managed-file";

/** It is the kubelet that rotates them, whoever manages the runtime. */
export function containerLogFiles(_node: PlannedNode, { spec }: Situation): ManagedFile[] {
  const { logMaxSizeMiB, logMaxFiles } = spec.runtime ?? {};
  if (!logMaxSizeMiB && !logMaxFiles) return [];
  const settings = {
    ...KUBELET_CONFIGURATION,
    containerLogMaxSize: logMaxSizeMiB && `${logMaxSizeMiB}Mi`,
    containerLogMaxFiles: logMaxFiles,
  };
  return [{ path: `${KUBELET_DROP_INS}/15-container-logs.conf`, content: json(settings), reader: UNITS.kubelet }];
}
