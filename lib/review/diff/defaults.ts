import { mapJson } from "../../support/json";
import type { StackDocument } from "../../support/synth-output";

const REFERENCE = /\$\{(var|local)\.(?!kubeup_)([\w-]+)\}/g;

/** Puts the user's locals, and the defaults of the variables that are not sensitive, where they are referred to. */
export function withDefaults(document: StackDocument): StackDocument {
  const resolve = (given: unknown, seen: readonly string[]): unknown =>
    mapJson(given, (value) => {
      if (typeof value !== "string") return value;
      const valueOf = ([reference = "", kind, name = ""]: readonly string[]): unknown => {
        const variable = document.variable?.[name];
        if (kind === "var") return (variable?.sensitive ? undefined : variable?.default) ?? reference;
        return seen.includes(name) ? reference : resolve(document.locals?.[name] ?? reference, [...seen, name]);
      };
      const [first] = value.matchAll(REFERENCE);
      if (first?.[0] === value) return valueOf(first);
      return value.replace(REFERENCE, (...match: string[]) => String(valueOf(match)));
    });
  return resolve(document, []) as StackDocument;
}
