import type { TextSpec } from "../spec/schema";
import { SecretReference } from "./secret-reference";

/**
 * A user's text as the spec carries it. Terraform normalises strings to NFC, so where that could change the text, what
 * is not ASCII travels as base64. Tokens are ASCII, and stay.
 */
export function textSpec(text: string | SecretReference): TextSpec {
  if (text instanceof SecretReference) return { secret: text._spec };
  if (text === text.normalize("NFC") && !/\p{Mark}/u.test(text)) return text;
  const runs = text.match(/\p{ASCII}+|\P{ASCII}+/gu) ?? [];
  return { parts: runs.map((run) => (/\p{ASCII}/u.test(run) ? run : { base64: Buffer.from(run).toString("base64") })) };
}
