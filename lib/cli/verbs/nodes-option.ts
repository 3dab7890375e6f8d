import { InvalidArgumentError, Option } from "commander";

export interface NodesOption {
  /** For `chooseNodes`. */
  readonly nodes?: string[];
}

function parseWords(text: string, earlier: readonly string[] = []): string[] {
  const words = text.split(",").map((word) => word.trim());
  // An empty variable in a script must not come to mean all nodes.
  if (words.includes("")) throw new InvalidArgumentError("Give names of nodes, pools or roles, with commas between.");
  return [...earlier, ...words];
}

export function nodesOption(): Option {
  return new Option("--nodes <names>", "only these nodes, pools or roles, with commas between").argParser(parseWords);
}
