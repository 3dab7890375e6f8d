// The strings of a synthesized stack are Terraform templates.

/** How `literalText` quotes what Terraform would read as code. */
const QUOTED = /\$\{("(?:[$%]+|\\r|\uFEFF)")\}/g;

const UID = /\$\{(?:substr\()?terraform_data\.kubeup_[^_]+_uid\.id(?:, 0, \d+\))?\}/g;

/** Whether Terraform has yet to resolve a part of it. */
export function isPending(value: unknown): value is string {
  return typeof value === "string" && value.replace(QUOTED, "_").includes("${");
}

/** Whether it holds what a provider reports once its resources exist. */
export function isReported(value: unknown): boolean {
  return typeof value === "string" && value.includes("${local.kubeup_");
}

/** The text as its author wrote it, with tokens as Terraform's expressions. */
export function plainText(template: string): string {
  return template.replace(UID, "<uid>").replace(QUOTED, (_, quoted: string) => JSON.parse(quoted) as string);
}
