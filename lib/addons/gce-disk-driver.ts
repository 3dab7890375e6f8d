import { type DiskDriver, ENDPOINT_FLAG, NODE_NAME } from "./disk-driver";

// The image's own entry point sets up LVM for a cache that is not used here.
const command = ["/gce-pd-csi-driver"];

/** It has no chart. The metadata service gives it the project and the token. */
export const GCE_DISK_DRIVER: DiskDriver = {
  cloud: "gce",
  name: "pd.csi.storage.gke.io",
  repository: "registry.k8s.io/cloud-provider-gcp/gcp-compute-persistent-disk-csi-driver",
  component: "gceDiskDriver",
  // GCE encrypts every disk.
  parameters: { type: "pd-balanced" },
  controller: { command, args: [ENDPOINT_FLAG, "--run-node-service=false"] },
  node: {
    command,
    args: [ENDPOINT_FLAG, "--run-controller-service=false", "--node-name=$(NODE_NAME)"],
    env: [{ name: "NODE_NAME", ...NODE_NAME }],
  },
  // It has udev make a disk's link again when that is missing or wrong.
  hostFolders: ["/dev", "/sys", "/etc/udev", "/lib/udev", "/run/udev"],
};
