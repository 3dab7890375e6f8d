import type { AwsOptions } from "./aws/options";
import { AwsProvider } from "./aws/provider";
import type { GceOptions } from "./gce/options";
import { GceProvider } from "./gce/provider";
import type { HostsOptions } from "./hosts/options";
import { HostsProvider } from "./hosts/provider";
import { type LocalOptions, LocalProvider } from "./local/provider";
import { MockProvider } from "./mock/provider";
import type { Provider } from "./provider";
import type { VagrantOptions } from "./vagrant/options";
import { VagrantProvider } from "./vagrant/provider";

/** The settings of each built-in provider. Only the selected provider's are read. */
export interface ProviderBlocks {
  /** @default - none; the provider needs it */
  readonly aws?: AwsOptions;
  /** @default - none; the provider needs it */
  readonly gce?: GceOptions;
  /** @default - none; the provider needs it */
  readonly hosts?: HostsOptions;
  /** @default - Docker if it runs, else Podman */
  readonly local?: LocalOptions;
  /** @default - the first hypervisor that the computer has, with a distribution's own box */
  readonly vagrant?: VagrantOptions;
}

const BUILT_IN = new Map<string, (blocks: ProviderBlocks) => Provider>([
  ["aws", (blocks): Provider => new AwsProvider(blocks.aws)],
  ["gce", (blocks): Provider => new GceProvider(blocks.gce)],
  ["hosts", (blocks): Provider => new HostsProvider(blocks.hosts)],
  ["local", (blocks): Provider => new LocalProvider(blocks.local)],
  ["mock", (): Provider => new MockProvider()],
  ["vagrant", (blocks): Provider => new VagrantProvider(blocks.vagrant)],
]);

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
