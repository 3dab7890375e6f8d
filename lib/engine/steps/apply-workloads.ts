import { applyReleases } from "./apply-releases";
import { awaitNodes } from "./await-nodes";
import { installDns } from "./install-dns";

export const applyWorkloads = applyReleases("workloads", "Apply charts and manifests", [awaitNodes, installDns]);
