import { TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { CREDENTIAL_API_VERSION, type HookName } from "../spec/hooks";
import { HOOK_PROGRAM } from "../terraform/hooks";

/** A command that prints a short-lived credential, in the form that the `exec` block of a Terraform provider takes. */
export interface ExecCredential {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: string[];
}

/** `kubeup credential`, by way of the hook, which Node finds from any stack's folder. */
export function execCredential(scope: Construct, cluster: string, uid: string): ExecCredential {
  const [command = "", ...args] = HOOK_PROGRAM;
  const hook: HookName = "credential";
  return {
    apiVersion: CREDENTIAL_API_VERSION,
    command,
    args: [...args, hook, TerraformStack.of(scope).node.id, cluster, uid],
  };
}
