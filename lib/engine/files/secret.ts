import { readFileSync } from "node:fs";
import type { SecretSpec } from "../../spec/schema";
import { KubeupError } from "../../support/errors";
import { resolveUserPath } from "../../support/paths";

/** Where a secret comes from, for messages. */
export function secretOrigin(secret: SecretSpec): string {
  return "file" in secret
    ? `the file ${resolveUserPath(secret.file)}`
    : `the environment variable ${secret.environment}`;
}

/** An empty secret counts as missing, since that is what a CI system passes for one that it does not have. */
export function readSecret(secret: SecretSpec): Buffer {
  const missing = (reason: string): KubeupError =>
    new KubeupError("input", `${secretOrigin(secret)} ${reason}. Put the secret there, on this computer.`);
  let value: Buffer;
  try {
    value =
      "file" in secret
        ? readFileSync(resolveUserPath(secret.file))
        : Buffer.from(process.env[secret.environment] ?? "");
  } catch (error) {
    throw missing(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  if (value.length === 0) throw missing("file" in secret ? "is empty" : "is empty or not set");
  return value;
}
