import type { ClusterIdentity } from "../../drivers/driver";
import type { DrivenCluster, DrivenMachine, DriverReport, PublishedPort } from "../../spec/driven";
import { driverOf } from "../shared/drivers";
import { lastDeparture } from "./marks";

export async function createNetwork(cluster: DrivenCluster): Promise<void> {
  await (await driverOf(cluster)).createNetwork(cluster);
}

export async function destroyNetwork(cluster: DrivenCluster): Promise<void> {
  await (await driverOf(cluster)).destroyNetwork(cluster);
}

export async function createMachine(input: DrivenCluster & { machine: DrivenMachine }): Promise<void> {
  const driver = await driverOf(input);
  const { name, id } = input.machine;
  // Terraform runs no destroy step for a machine that was tainted.
  const former = lastDeparture(input, name)?.machineId;
  if (former !== undefined && former !== id) await driver.destroyMachine(input, { name, id: former });
  await driver.createMachine(input, input.machine, async (isOffline) =>
    (await import("./preparation.js")).preparationFor(input, isOffline),
  );
}

export async function destroyMachine(
  input: ClusterIdentity & Pick<DrivenCluster, "driver"> & Pick<DrivenMachine, "name" | "id">,
): Promise<void> {
  await (await driverOf(input)).destroyMachine(input, input);
}

export async function reportMachines(input: DrivenCluster & { names: string[] }): Promise<DriverReport> {
  return (await driverOf(input)).report(input, input.names);
}

export async function publishPorts(input: DrivenCluster & { ports: PublishedPort[] }): Promise<void> {
  await (await driverOf(input)).publishPorts?.(input, input.ports);
}
