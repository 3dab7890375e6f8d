import type { Driver } from "../../drivers/driver";
import { isOffline } from "../../setup/offline";
import type { DrivenCluster } from "../../spec/driven";
import type { Spec } from "../../spec/schema";
import { KubeupError } from "../../support/errors";
import { listed, shown } from "../../support/words";

const DRIVERS: Readonly<Record<string, () => Promise<Driver>>> = {
  containers: async () => {
    const { ContainerDriver } = await import("../../drivers/containers/driver.js");
    return new ContainerDriver({
      nodeImage: async (engine) => (await import("../../setup/node-image.js")).provideNodeImage(engine, console.log),
      isOffline,
    });
  },
  vagrant: async () => new (await import("../../drivers/vagrant/driver.js")).VagrantDriver(),
};

export function driverOf({ driver }: Pick<DrivenCluster, "driver">): Promise<Driver> {
  const load = DRIVERS[driver];
  if (load) return load();
  throw new KubeupError("input", `This cdktf-kubeup has no driver ${shown(driver)}. Update the package.`);
}

const DRIVER_OF_PROVIDER: ReadonlyMap<string, string> = new Map([
  ["local", "containers"],
  ["vagrant", "vagrant"],
]);

export function isOnThisComputer(provider: string): boolean {
  return DRIVER_OF_PROVIDER.has(provider);
}

/** Whether a cluster's machines run, for those that are on this computer. */
export interface Power {
  stopped(): Promise<string[]>;
  stop(): Promise<void>;
  start(): Promise<void>;
}

export async function powerOf({
  name,
  uid,
  provider,
  machines,
}: Pick<Spec, "name" | "uid" | "provider" | "machines">): Promise<Power> {
  const driver = DRIVER_OF_PROVIDER.get(provider.name);
  if (driver === undefined)
    throw new KubeupError(
      "input",
      `${name} is on the ${provider.name} provider. Only machines on local and vagrant are stopped and started.`,
    );
  const [own, cluster] = [await driverOf({ driver }), { cluster: name, uid }];
  return {
    stopped: async () => (await own.stopped(cluster)).filter((machine) => Object.hasOwn(machines, machine)),
    stop: () => own.stop(cluster),
    start: () => own.start(cluster),
  };
}

/** None, if the driver cannot tell. */
export async function stoppedMachines(spec: Spec): Promise<string[]> {
  return (await powerOf(spec)).stopped().catch(() => []);
}

export function areAll(stopped: readonly string[], { machines }: Spec): boolean {
  return stopped.length === Object.keys(machines).length;
}

/** For a cluster that does not answer. If all of it is stopped, any other advice would mislead. */
export async function withStartAdvice(spec: Spec, problems: readonly string[]): Promise<readonly string[]> {
  if (problems.length === 0 || !isOnThisComputer(spec.provider.name)) return problems;
  const stopped = await stoppedMachines(spec);
  if (stopped.length === 0) return problems;
  if (areAll(stopped, spec)) return [`${spec.name} is stopped. Run \`kubeup start\`.`];
  return [...problems, `Stopped: ${listed(stopped)}. Run \`kubeup start\`.`];
}
