import type { DrivenCluster, DrivenMachine, DriverReport } from "../spec/driven";

export type ClusterIdentity = Pick<DrivenCluster, "cluster" | "uid">;

/**
 * Makes machines on the operator's own computer. Terraform calls the methods from separate processes, several at once,
 * and again after a failure, so each must be safe to repeat.
 */
export interface Driver<Settings = unknown> {
  createNetwork(cluster: DrivenCluster<Settings>): Promise<void>;
  createMachine(cluster: DrivenCluster<Settings>, machine: DrivenMachine): Promise<void>;
  report(cluster: DrivenCluster<Settings>, names: readonly string[]): DriverReport;
  destroyMachine(cluster: ClusterIdentity, machine: Pick<DrivenMachine, "name" | "id">): Promise<void>;
  /** Also removes whatever a failed deploy left behind. */
  destroyNetwork(cluster: DrivenCluster<Settings>): Promise<void>;
}
