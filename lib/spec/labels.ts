import { isRecord } from "../support/json";
import { shown } from "../support/words";
import { OWN_PREFIX, TAINT_EFFECTS } from "./constants";
import type { IsPending } from "./pending";
import type { TaintSpec } from "./schema";

const NAME = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const DOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE = 'up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';

const KUBELET_LABELS = ["kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch"];

// Settings often come from context or JSON, where the compiler has not seen them.
function isListOfRecords(value: unknown): boolean {
  return Array.isArray(value) && value.every(isRecord);
}

function keyProblems(kind: string, key: unknown): string[] {
  const [name = "", domain, ...rest] = typeof key === "string" ? key.split("/").reverse() : [];
  if (NAME.test(name) && (domain === undefined || DOMAIN.test(domain)) && rest.length === 0) return [];
  return [`${kind} key ${shown(key)} is not valid. Use ${NAME_RULE}, after an optional prefix like "example.com/".`];
}

function valueProblems(kind: string, key: string, value: unknown, isPending: IsPending): string[] {
  if (isPending(value) || value === "" || (typeof value === "string" && NAME.test(value))) return [];
  return [`${kind} ${shown(key)} has the value ${shown(value)}, which is not valid. Use a string of ${NAME_RULE}.`];
}

export function labelProblems(labels: Readonly<Record<string, string>>, isPending: IsPending): string[] {
  if (isPending(labels)) return [];
  if (!isRecord(labels)) return [`labels ${shown(labels)} is not a map. Write it like { tier: "web" }.`];
  return Object.entries(labels).flatMap(([key, value]) => [
    ...(isPending(key) ? [] : keyProblems("label", key)),
    ...valueProblems("label", key, value, isPending),
    ...(key.startsWith(OWN_PREFIX) || KUBELET_LABELS.includes(key)
      ? [`label "${key}" is set for you on every node. Use another key.`]
      : []),
  ]);
}

/** Kubernetes allows one taint for each key and effect. */
export function taintIdentity(taint: Pick<TaintSpec, "key" | "effect">): string {
  return `${taint.key}:${taint.effect}`;
}

export function taintProblems(taints: readonly TaintSpec[], isPending: IsPending): string[] {
  if (isPending(taints)) return [];
  if (!isListOfRecords(taints)) {
    return [`taints ${shown(taints)} is not a list of taints. Write it like [{ key: "gpu", effect: "NoSchedule" }].`];
  }
  const known = taints.filter((taint) => !isPending(taint));
  const identities = known.map(taintIdentity);
  return known.flatMap((taint, index) => [
    ...(isPending(taint.key) ? [] : keyProblems("taint", taint.key)),
    ...valueProblems("taint", taint.key, taint.value ?? "", isPending),
    ...(isPending(taint.effect) || TAINT_EFFECTS.includes(taint.effect)
      ? []
      : [`taint ${shown(taint.key)} has the effect ${shown(taint.effect)}. Use one of ${TAINT_EFFECTS.join(", ")}.`]),
    ...(identities.indexOf(taintIdentity(taint)) < index
      ? [`taint "${taintIdentity(taint)}" is given twice. Keep one.`]
      : []),
  ]);
}
