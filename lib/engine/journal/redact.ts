const BOOTSTRAP_TOKEN = /\b([a-z0-9]{6})\.[a-z0-9]{16}\b/g;

/** Scripts print no secret by design. This catches a program that quotes its join token in an error. */
export function redact(text: string): string {
  return text.replace(BOOTSTRAP_TOKEN, "$1.[hidden]");
}
