import type { AwsOptions } from "./aws/options";
import type * as Aws from "./aws/provider";
import type { GceOptions } from "./gce/options";
import type * as Gce from "./gce/provider";
import type { HostsOptions } from "./hosts/options";
import type * as Hosts from "./hosts/provider";
import type * as Local from "./local/provider";
import { MockProvider } from "./mock/provider";
import type { Provider } from "./provider";
import type { VagrantOptions } from "./vagrant/options";
import type * as Vagrant from "./vagrant/provider";

/** The settings of each built-in provider. Only the selected provider's are read. */
export interface ProviderBlocks {
  /** @default - none; the provider needs it */
  readonly aws?: AwsOptions;
  /** @default - none; the provider needs it */
  readonly gce?: GceOptions;
  /** @default - none; the provider needs it */
  readonly hosts?: HostsOptions;
  /** @default - Docker if it runs, else Podman */
  readonly local?: Local.LocalOptions;
  /** @default - the first hypervisor that the computer has, with a distribution's own box */
  readonly vagrant?: VagrantOptions;
}

/* eslint-disable @typescript-eslint/no-require-imports -- a stack loads only the providers that it selects */
const BUILT_IN = new Map<string, (blocks: ProviderBlocks) => Provider>([
  ["aws", ({ aws }): Provider => new (require("./aws/provider") as typeof Aws).AwsProvider(aws)],
  ["gce", ({ gce }): Provider => new (require("./gce/provider") as typeof Gce).GceProvider(gce)],
  ["hosts", ({ hosts }): Provider => new (require("./hosts/provider") as typeof Hosts).HostsProvider(hosts)],
  ["local", ({ local }): Provider => new (require("./local/provider") as typeof Local).LocalProvider(local)],
  ["mock", (): Provider => new MockProvider()],
  [
    "vagrant",
    ({ vagrant }): Provider => new (require("./vagrant/provider") as typeof Vagrant).VagrantProvider(vagrant),
  ],
]);
/* eslint-enable @typescript-eslint/no-require-imports */

const registered = new Map<string, Provider>();

/** The providers that a `ProviderSelector` can pick by name. */
export class ProviderRegistry {
  /** Makes a team's own provider selectable by its name. */
  static register(provider: Provider): void {
    if (BUILT_IN.has(provider.name)) {
      throw new Error(`"${provider.name}" is a built-in provider. Give yours another name.`);
    }
    registered.set(provider.name, provider);
  }

  static names(): string[] {
    return [...BUILT_IN.keys(), ...registered.keys()].sort();
  }

  private constructor() {}
}

export function findProvider(name: string, blocks: ProviderBlocks): Provider | undefined {
  return BUILT_IN.get(name)?.(blocks) ?? registered.get(name);
}
