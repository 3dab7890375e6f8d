// The subpath export cdktf-kubeup/testing.
export { Snapshot, type SnapshotOptions } from "./snapshot";
