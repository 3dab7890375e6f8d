// The planner needs a resolved spec, and a synthesized one holds Terraform's expressions. Each gets a made-up value
// that follows from its text, so that the same expression on both sides of a diff is no change.
import { DEFAULT_POD_CIDR, DEFAULT_SERVICE_CIDR } from "../../spec/constants";
import type { Outline } from "../../spec/outline";
import { parseSpec, type Spec, specSchema } from "../../spec/schema";
import { withoutLeadingV } from "../../spec/versions";
import { sha256 } from "../../support/digest";
import { mapJson, setAt, valueAt } from "../../support/json";
import { SUGGESTED_KUBERNETES_VERSION } from "../../support/package";
import { isPending, isReported, plainText } from "../templates";

/** The schema takes any text for these, and the planner takes them apart. */
const SSH_KEYS = ["defaultKey", "authorizedKeys"];

const publicKey = (expression: string): string => `ssh-ed25519 ${sha256(expression)}`;

/** One of each form that the schema asks for. */
function candidates(expression: string): unknown[] {
  const digest = sha256(expression);
  const name = `pending-${digest.slice(0, 12)}`;
  const address = `240.${Buffer.from(digest, "hex").subarray(0, 3).join(".")}`;
  const texts = [name, address, `${address}/32`, `https://${name}.invalid`, `/${name}`, publicKey(expression)];
  const number = parseInt(digest.slice(0, 2), 16) + 1;
  return [...texts, number, 1, true, ...texts.map((text) => [text]), { [name]: name }, [], {}, undefined];
}

/** What the schema takes for any text, and the rules read. */
export function withPlainRanges<Given extends Outline>(given: Given): Given {
  const known = <Value>(value: Value, standIn: Value): Value => (isPending(value) ? standIn : value);
  const { nodeCidr, podCidr, serviceCidr } = given.network;
  return {
    ...given,
    kubernetesVersion: withoutLeadingV(known(given.kubernetesVersion, SUGGESTED_KUBERNETES_VERSION)),
    network: {
      ...given.network,
      nodeCidr: known(nodeCidr, undefined),
      podCidr: known(podCidr, DEFAULT_POD_CIDR),
      serviceCidr: known(serviceCidr, DEFAULT_SERVICE_CIDR),
    },
  };
}

/** A machine of another generation reports other values through the same expressions. */
function withGenerations(machines: Spec["machines"]): unknown {
  const marked = Object.entries(machines).map(([name, machine]) => [
    name,
    mapJson(machine, (value) => (isReported(value) ? `${String(value)}.${machine.generation}` : value)),
  ]);
  return Object.fromEntries(marked);
}

/** The schema says which values will not do as they are, so a new setting needs no entry here. */
export function standInSpec(declared: Spec): Spec {
  const document = mapJson(
    { ...withPlainRanges(declared), machines: withGenerations(declared.machines) },
    (value, key) => {
      if (isPending(value)) return SSH_KEYS.includes(key) ? publicKey(value) : value;
      return typeof value === "string" ? plainText(value) : value;
    },
  );
  const untried = new Map<string, unknown[]>();
  const tryNext = (path: readonly PropertyKey[]): boolean => {
    const [place, value] = [JSON.stringify(path), valueAt(declared, path)];
    const left = untried.get(place) ?? (isPending(value) ? candidates(String(valueAt(document, path))) : []);
    if (left.length === 0) return false;
    setAt(document, path, left[0]);
    untried.set(place, left.slice(1));
    return true;
  };
  // A fault inside a candidate is that candidate's.
  const placeOf = (path: readonly PropertyKey[]): readonly PropertyKey[] =>
    path.map((_, length) => path.slice(0, length)).find((start) => untried.has(JSON.stringify(start))) ?? path;

  for (let hasChanged = true; hasChanged;) {
    const places = (specSchema.safeParse(document).error?.issues ?? []).map(({ path }) => placeOf(path));
    const distinct = new Map(places.map((path) => [JSON.stringify(path), path]));
    hasChanged = [...distinct.values()].map(tryNext).includes(true);
  }
  return parseSpec(document, "The synthesized spec");
}
