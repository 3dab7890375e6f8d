import type { NodeFacts } from "./node-facts";

/** Something that a Node may show, and the words for it in the evidence. */
export interface Sign {
  readonly text: string;
  readonly isOn: (node: NodeFacts) => boolean;
}

type Field = "name" | "providerID" | "kubeletVersion" | "kernelVersion" | "osImage" | "systemUUID";

/** In a pattern, `*` stands for any text at its start or its end. */
function matcher(pattern: string): (text: string) => boolean {
  const core = pattern.replace(/^\*|\*$/g, "");
  if (pattern.startsWith("*")) return (text) => (pattern.endsWith("*") ? text.includes(core) : text.endsWith(core));
  return (text) => (pattern.endsWith("*") ? text.startsWith(core) : text === core);
}

function keyed(map: "labels" | "annotations", key: string, value?: string): Sign {
  const [isKey, isValue] = [matcher(key), matcher(value ?? "*")];
  return {
    text: `${map.slice(0, -1)} ${key}${value === undefined ? "" : `=${value}`}`,
    isOn: (node) =>
      key.includes("*")
        ? [...node[map]].some(([name, text]) => isKey(name) && isValue(text))
        : node[map].has(key) && isValue(node[map].get(key) ?? ""),
  };
}

export const label = (key: string, value?: string): Sign => keyed("labels", key, value);
export const annotation = (key: string): Sign => keyed("annotations", key);

/** Ignores case, in which providers and firmware differ. */
export function field(name: Field, pattern: string): Sign {
  const matches = matcher(pattern.toLowerCase());
  return { text: `${name} ${pattern}`, isOn: (node) => matches(node[name].toLowerCase()) };
}

export const scheme = (name: string): Sign => field("providerID", `${name}://*`);

export function manager(name: string): Sign {
  return { text: `field manager ${name}`, isOn: (node) => node.managers.includes(name) };
}

export function all(...signs: readonly Sign[]): Sign {
  return { text: signs.map(({ text }) => text).join(" and "), isOn: (node) => signs.every(({ isOn }) => isOn(node)) };
}

export function any(...signs: readonly Sign[]): Sign {
  return { text: signs.map(({ text }) => text).join(" or "), isOn: (node) => signs.some(({ isOn }) => isOn(node)) };
}

export function not(sign: Sign): Sign {
  return { text: `no ${sign.text}`, isOn: (node) => !sign.isOn(node) };
}
