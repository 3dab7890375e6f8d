// Terraform hands `create_before_destroy` down to all that a resource depends on, and runs no destroy step under it.
import { logicalId } from "../../spec/addresses";
import { valueAt } from "../../support/json";
import type { StackDocument } from "../../support/synth-output";
import { listed } from "../../support/words";

function blocksOf({ resource = {}, data = {}, locals = {}, module = {} }: StackDocument): Map<string, unknown> {
  const named = (prefix: string, blocks: object): [string, unknown][] =>
    Object.entries(blocks).map(([name, block]) => [`${prefix}.${name}`, block]);
  return new Map([
    ...Object.entries(resource).flatMap(([type, blocks]) => named(type, blocks)),
    ...Object.entries(data).flatMap(([type, blocks]) => named(`data.${type}`, blocks)),
    ...named("local", locals),
    ...named("module", module),
  ]);
}

export function createFirstProblems(cluster: string, leaving: readonly string[], document: StackDocument): string[] {
  const blocks = blocksOf(document);
  const reaches = (address: string, seen = new Set<string>()): boolean => {
    if (address === `terraform_data.${logicalId(cluster, "member")}`) return true;
    if (seen.has(address)) return false;
    seen.add(address);
    const references = JSON.stringify(blocks.get(address) ?? "").match(/(data\.)?[\w-]+\.[\w-]+/g) ?? [];
    return references.some((other) => reaches(other, seen));
  };
  const causes = [...blocks]
    .filter(([address, block]) => valueAt(block, ["lifecycle", "create_before_destroy"]) === true && reaches(address))
    .map(([address]) => address);
  if (causes.length === 0) return [];
  return [
    `${listed(leaving)} would go with no drain, since ${listed(causes)} depends on the cluster and has ` +
      "createBeforeDestroy. Take that setting off it for this deploy, or move it to another stack.",
  ];
}
