import { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { SSH_PUBLIC_KEY } from "../../spec/ssh";
import { shown } from "../../support/words";
import { isToken } from "../../terraform/text";
import type { ClusterRequest } from "../provider";
import type { CloudMachineOptions, CloudOptions, CloudSsh } from "./options";
import { cloudInitProblems } from "./user-data";

function accessProblems(cloud: string, { sshCidrs, apiCidrs }: ClusterRequest, ssh: CloudSsh): string[] {
  if (apiCidrs === undefined || (sshCidrs === undefined && !ssh.proxyCommand)) {
    return [
      `on ${cloud} the Network needs adminCidrs, the addresses that may reach SSH and the API. ` +
        'Write: new Network(this, "network", { provider, adminCidrs: ["203.0.113.0/24"] }).',
    ];
  }
  if (sshCidrs?.length !== 0 || ssh.proxyCommand) return [];
  return [
    `no address may reach SSH, so no node could be set up. Add one to sshCidrs, or set ${cloud}.ssh.proxyCommand.`,
  ];
}

function publicKeyProblems(prop: string, keys: readonly string[] | undefined): string[] {
  if (keys === undefined || isToken(keys)) return [];
  if (!Array.isArray(keys) || keys.length === 0) return [`${prop} is not a list of keys. Give one, or leave it out.`];
  // The value is left out, in case it is a private key.
  return keys.flatMap((key: string, index) =>
    isToken(key) || (SSH_PUBLIC_KEY.test(key) && /^(ssh|ecdsa|sk)-/.test(key))
      ? []
      : [`${prop}[${index}] is not a public key. Give the text of a .pub file, like "ssh-ed25519 AAAA…".`],
  );
}

function configurationProblems(scope: Construct, cloud: string, type: string, options: CloudOptions): string[] {
  const given = options.terraformProvider;
  if (!given || (given.terraformResourceType === type && TerraformStack.of(given) === TerraformStack.of(scope)))
    return [];
  return [`${cloud}.terraformProvider does not configure "${type}" in the cluster's stack. Give one that does.`];
}

/** For the provider's block and for a pool's. */
export function machineOptionProblems(cloud: string, { architecture, cloudInit }: CloudMachineOptions): string[] {
  return [
    ...(architecture === undefined || ["amd64", "arm64"].includes(architecture)
      ? []
      : [`${cloud}.architecture ${shown(architecture)} is not known. Use "amd64" or "arm64".`]),
    ...cloudInitProblems(`${cloud}.cloudInit`, cloudInit),
  ];
}

/**
 * What is checked alike on every cloud.
 * @param cloud the name of the provider's block
 * @param terraformType the name of its Terraform provider
 */
export function cloudProblems(
  scope: Construct,
  cluster: ClusterRequest,
  { cloud, terraformType }: { readonly cloud: string; readonly terraformType: string },
  options: CloudOptions,
): string[] {
  return [
    ...accessProblems(cloud, cluster, options.ssh ?? {}),
    ...(isToken(cluster.podNetwork) ? ["podNetwork decides the firewall's rules, so it cannot be a token."] : []),
    ...publicKeyProblems(`${cloud}.ssh.publicKeys`, options.ssh?.publicKeys),
    ...machineOptionProblems(cloud, options),
    ...configurationProblems(scope, cloud, terraformType, options),
  ];
}
