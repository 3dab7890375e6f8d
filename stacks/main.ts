import { App, type TerraformStack } from "cdktf";
import { KubeUpEnvironment } from "cdktf-kubeup";

type Example = new (scope: App, id: string) => TerraformStack;

/** By provider. Only the selected one is loaded, so no other needs its packages or settings. */
const EXAMPLES = new Map<string, () => Promise<Example>>([
  ["aws", async (): Promise<Example> => (await import("./aws.js")).AwsStack],
  ["gce", async (): Promise<Example> => (await import("./gce.js")).GceStack],
  ["hosts", async (): Promise<Example> => (await import("./hosts.js")).HostsStack],
  ["local", async (): Promise<Example> => (await import("./local.js")).LocalStack],
  ["mock", async (): Promise<Example> => (await import("./mock.js")).MockStack],
  ["vagrant", async (): Promise<Example> => (await import("./vagrant.js")).VagrantStack],
]);

async function main(): Promise<void> {
  const name = KubeUpEnvironment.read().provider.name ?? "local";
  const load = EXAMPLES.get(name);
  if (!load)
    throw new Error(`KUBERNETES_PROVIDER "${name}" is not known. Use one of ${[...EXAMPLES.keys()].join(", ")}.`);
  const app = new App();
  // The stack bears its provider's name, so each has a state of its own.
  new (await load())(app, name);
  app.synth();
}

main().catch((error: Error) => {
  console.error(error.constructor === Error ? error.message : error);
  process.exitCode = 3;
});
