import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "@swc/core";

export const planText = (age: "new" | "old") => readFileSync(join(__dirname, `${age}-plan.yaml`), "utf8");

/** An imported stack as CommonJS. */
export function compiled(source: string): string {
  const jsc = { parser: { syntax: "typescript" }, target: "es2022" } as const;
  return transformSync(source, { jsc, module: { type: "commonjs" } }).code;
}
