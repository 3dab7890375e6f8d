import { shown } from "../support/words";
import { isToken } from "../terraform/text";

/** Settings for an add-on that the cluster does not run are ignored, so that one definition suits every provider. */
export interface AddonOptions {
  readonly podNetwork?: PodNetworkOptions;
  readonly cloudController?: CloudControllerOptions;
  readonly diskDriver?: DiskDriverOptions;
}

export interface PodNetworkOptions {
  /**
   * The chart's exact version.
   * @default - follows from `kubernetesVersion`
   */
  readonly version?: string;

  /**
   * Laid over the library's values as Helm would: maps merge, and anything else replaces.
   * @default - none
   */
  readonly values?: Record<string, unknown>;
}

export interface CloudControllerOptions {
  /**
   * The image's tag.
   * @default - follows from `kubernetesVersion`
   */
  readonly version?: string;

  /**
   * Passed after the library's own, such as `["--v=4"]`.
   * @default - none
   */
  readonly extraArgs?: string[];
}

export interface DiskDriverOptions {
  /** @default true */
  readonly enabled?: boolean;

  /**
   * The image's tag.
   * @default - follows from `kubernetesVersion`
   */
  readonly version?: string;

  /** @default - a default class named `standard`, of encrypted general-purpose disks */
  readonly storageClass?: StorageClassOptions;
}

/** Kubernetes refuses to change a class's `parameters` or `reclaimPolicy`, so give it a new `name` when you do. */
export interface StorageClassOptions {
  /** @default "standard" */
  readonly name?: string;

  /**
   * The driver's own, laid over the library's.
   * @default - none
   */
  readonly parameters?: Record<string, string>;

  /** @default "Delete" */
  readonly reclaimPolicy?: "Delete" | "Retain";

  /** @default true */
  readonly isDefault?: boolean;
}

/** A value that is absent, or not known until Terraform runs, passes. */
function check<T>(prop: string, value: T | undefined, isValid: (value: T) => boolean, fix: string): string[] {
  return value === undefined || isToken(value) || isValid(value)
    ? []
    : [`addons.${prop} ${shown(value)} is not valid. ${fix}`];
}

export function optionProblems({ podNetwork, cloudController, diskDriver }: AddonOptions): string[] {
  const { name, parameters, reclaimPolicy, isDefault } = diskDriver?.storageClass ?? {};
  const structural = {
    "podNetwork.values": podNetwork?.values,
    "cloudController.extraArgs": cloudController?.extraArgs,
    "diskDriver.enabled": diskDriver?.enabled,
    "diskDriver.storageClass.parameters": parameters,
    "diskDriver.storageClass.isDefault": isDefault,
  };
  return [
    ...Object.entries(structural)
      .filter(([, value]) => isToken(value))
      .map(([prop]) => `addons.${prop} is read at synth, so it cannot be a token. Give a plain value.`),
    ...Object.entries({ cloudController, diskDriver }).flatMap(([addon, options]) =>
      check(`${addon}.version`, options?.version, (tag) => /^v\d[\w.-]*$/.test(tag), 'Write a tag like "v1.2.3".'),
    ),
    ...check(
      "cloudController.extraArgs",
      cloudController?.extraArgs,
      (args) => Array.isArray(args) && args.every((arg) => isToken(arg) || /^--\w/.test(arg)),
      'Write it like ["--v=4"].',
    ),
    ...check(
      "diskDriver.storageClass.name",
      name,
      (text) => /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/.test(text),
      "Use lower-case letters, digits, dashes and dots.",
    ),
    ...check(
      "diskDriver.storageClass.reclaimPolicy",
      reclaimPolicy,
      (policy) => ["Delete", "Retain"].includes(policy),
      "Use Delete or Retain.",
    ),
  ];
}
