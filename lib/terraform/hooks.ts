import { HOOK_INPUT_PREFIX, type HookName } from "../spec/hooks";

/** Node finds the package from the stack's folder, so the output holds no path and needs no shell. */
export const HOOK_PROGRAM = ["node", "-e", "require('cdktf-kubeup/hook')"];

/** One environment string holds 128 KiB. */
const CHUNK_LENGTH = 100_000;

export interface HookCall {
  readonly hook: HookName;
  /** A Terraform expression, without `${}`, for the value that the hook receives. */
  readonly input: string;
}

export function packed(expression: string): string {
  return `base64gzip(jsonencode(${expression}))`;
}

export function provisioner(call: HookCall, when?: "destroy"): object {
  // The one-element loop names the packed text, so that Terraform packs it once.
  const chunks =
    `[for text in [${packed(call.input)}] : {for n in range(ceil(length(text) / ${CHUNK_LENGTH})) : ` +
    `"${HOOK_INPUT_PREFIX}\${n}" => substr(text, n * ${CHUNK_LENGTH}, ${CHUNK_LENGTH})}][0]`;
  return {
    "local-exec": { when, interpreter: HOOK_PROGRAM, command: call.hook, quiet: true, environment: `\${${chunks}}` },
  };
}
