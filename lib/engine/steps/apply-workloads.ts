import { applyReleases } from "./apply-releases";
import { awaitNodes } from "./await-nodes";
import { awaitServingCertificates } from "./await-serving-certificates";
import { installDns } from "./install-dns";
import { offerVolumes } from "./provide-volumes";

export const applyWorkloads = applyReleases("workloads", "Apply charts and manifests", [
  awaitNodes,
  installDns,
  awaitServingCertificates,
  offerVolumes,
]);
