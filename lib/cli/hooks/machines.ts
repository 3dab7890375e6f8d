import type { ClusterIdentity, Driver } from "../../drivers/driver";
import type { DrivenCluster, DrivenMachine, DriverReport } from "../../spec/driven";
import { KubeupError } from "../../support/errors";
import { shown } from "../../support/words";
import { lastDeparture } from "./marks";

const DRIVERS: Readonly<Record<string, () => Promise<Driver>>> = {
  containers: async () => {
    const { ContainerDriver } = await import("../../drivers/containers/driver.js");
    return new ContainerDriver(async (engine) => {
      const { provideNodeImage } = await import("../../setup/node-image.js");
      return provideNodeImage(engine, console.log);
    });
  },
  vagrant: async () => new (await import("../../drivers/vagrant/driver.js")).VagrantDriver(),
};

function driverOf({ driver }: Pick<DrivenCluster, "driver">): Promise<Driver> {
  const load = DRIVERS[driver];
  if (load) return load();
  throw new KubeupError("input", `This cdktf-kubeup has no driver ${shown(driver)}. Update the package.`);
}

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
  await driver.createMachine(input, input.machine);
}

export async function destroyMachine(
  input: ClusterIdentity & Pick<DrivenCluster, "driver"> & Pick<DrivenMachine, "name" | "id">,
): Promise<void> {
  await (await driverOf(input)).destroyMachine(input, input);
}

export async function reportMachines(input: DrivenCluster & { names: string[] }): Promise<DriverReport> {
  return (await driverOf(input)).report(input, input.names);
}
