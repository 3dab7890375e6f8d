import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { HOOK_INPUT_PREFIX } from "../../spec/hooks";
import { KubeupError } from "../../support/errors";

/** Takes the input out of the environment, where it would weigh on every child process. */
export function takeInput(environment: NodeJS.ProcessEnv): unknown {
  let packed = "";
  for (let index = 0; environment[HOOK_INPUT_PREFIX + index] !== undefined; index++) {
    packed += environment[HOOK_INPUT_PREFIX + index];
    delete environment[HOOK_INPUT_PREFIX + index];
  }
  if (packed === "")
    throw new KubeupError("input", `${HOOK_INPUT_PREFIX}0 is not set. Hooks are for Terraform to run.`);
  return JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
}

/** Runs a hook for a `local-exec` provisioner. */
export async function provisioner<Input>(hook: (input: Input) => void | Promise<void>): Promise<void> {
  await hook(takeInput(process.env) as Input);
}

/** Runs a hook for a `data "external"`, whose query and result hold only strings. */
export async function query<Input>(hook: (input: Input) => unknown): Promise<void> {
  const { input } = JSON.parse(await text(process.stdin)) as { input: string };
  const answer = await hook(JSON.parse(input) as Input);
  process.stdout.write(JSON.stringify({ answer: JSON.stringify(answer) }));
}
