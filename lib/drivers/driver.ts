import type { DrivenCluster, DrivenMachine, DriverReport, PublishedPort } from "../spec/driven";
import type { SshTargetSpec } from "../spec/schema";
import { KubeupError } from "../support/errors";

export type ClusterIdentity = Pick<DrivenCluster, "cluster" | "uid">;

export interface Preparation {
  /** Differs whenever the content would. */
  readonly key: string;
  /** Installs it on a blank machine. */
  run(login: SshTargetSpec): Promise<void>;
}

/** Nothing, if the cluster's machines are to start blank. */
export type PreparationSource = (isOffline: boolean) => Promise<Preparation | undefined>;

/**
 * Makes machines on the operator's own computer. Terraform calls the methods from separate processes, several at once,
 * and again after a failure, so each must be safe to repeat.
 */
export interface Driver<Settings = unknown> {
  createNetwork(cluster: DrivenCluster<Settings>): Promise<void>;
  createMachine(
    cluster: DrivenCluster<Settings>,
    machine: DrivenMachine,
    preparationFor?: PreparationSource,
  ): Promise<void>;
  report(cluster: DrivenCluster<Settings>, names: readonly string[]): DriverReport;
  /** The machines that exist and do not run. */
  stopped(cluster: ClusterIdentity): Promise<string[]>;
  /** Shuts the machines down, and keeps their disks. */
  stop(cluster: ClusterIdentity): Promise<void>;
  start(cluster: ClusterIdentity): Promise<void>;
  /** Makes these the only ones that are published. */
  publishPorts?(cluster: ClusterIdentity, ports: readonly PublishedPort[]): Promise<void>;
  destroyMachine(cluster: ClusterIdentity, machine: Pick<DrivenMachine, "name" | "id">): Promise<void>;
  /** Also removes whatever a failed deploy left behind. */
  destroyNetwork(cluster: DrivenCluster<Settings>): Promise<void>;
}

/** A machine that the state does not know may hold data, so it is never made anew. */
export function unknownMachine(name: string, removal: string): KubeupError {
  return new KubeupError(
    "refused",
    `The machine ${name} exists, and is not the one that Terraform's state knows, so the state is older than the cluster. ` +
      `Put the newest state back. If there is none, ${removal}, which deletes its data, and deploy again.`,
  );
}
