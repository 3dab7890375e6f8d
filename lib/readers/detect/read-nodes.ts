import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../support/errors";
import { shown } from "../../support/words";
import { BadText, lineAt, MIB } from "../input";
import { plainValue, type Tree } from "../yaml-tree";
import { factsOf, type Fields, fieldsOf, type NodeFacts, textOf } from "./node-facts";
import { documentsOf, ELISION, isFlow, type Passage, splitList } from "./passages";
import { anchorsIn, MAX_PIECE_MIB, parsePasted, unguarded } from "./pasted-yaml";

const HOW = "Give the output of `kubectl get nodes -o yaml`.";

interface Found {
  readonly value: unknown;
  readonly line?: number;
}

interface Document extends Found {
  /** A List's or a bare sequence's. They are parsed only as they are asked for. */
  readonly items?: Iterable<Found>;
}

const found = (tree: Tree): Found => ({ value: plainValue(tree), line: tree.line });

const lastLine = ({ text, line }: Passage): number => line + lineAt(text, text.length) - 1;

function readJson(passage: Passage): Document | undefined {
  const { text, line } = passage;
  if (!isFlow(passage)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    const items = Array.isArray(value) ? value : fieldsOf(value).items;
    return { value, line, items: Array.isArray(items) ? items.map((item: unknown) => ({ value: item })) : undefined };
  } catch (error) {
    const message = messageOf(error);
    const position = message.includes("end of JSON") ? text.length : Number(/at position (\d+)/.exec(message)?.[1]);
    if (position >= text.length) throw new BadText("the JSON is cut off here.", lastLine(passage));
    // JSON with a redaction in it is still YAML.
    if (text.length <= MAX_PIECE_MIB * MIB) return undefined;
    throw new BadText(`this is not valid JSON. ${message}`, position ? line + lineAt(text, position) - 1 : undefined);
  }
}

function readYaml(passage: Passage): Document {
  const anchors = anchorsIn(passage);
  const list = anchors.size === 0 ? splitList(passage) : undefined;
  if (!list) {
    const tree = parsePasted([passage], anchors);
    const items = tree.items ?? tree.entries?.find(([key]) => key === "items")?.[1].items;
    return { ...found(tree), items: items?.map(found) };
  }
  function* items(): Generator<Found> {
    for (const item of list?.items ?? []) yield* parsePasted([item], anchors).items?.map(found) ?? [];
  }
  const value = list.frame.length === 0 ? [] : plainValue(parsePasted(list.frame, anchors));
  return { value, line: passage.line, items: items() };
}

/** The API server gives every Node that it stores a `nodeInfo`, which is printed last. */
function isCutOff(node: Fields): boolean {
  const metadata = fieldsOf(node.metadata);
  if (!("name" in metadata)) return true;
  const info = fieldsOf(fieldsOf(node.status).nodeInfo);
  const isStored = Boolean(metadata.creationTimestamp ?? metadata.resourceVersion ?? metadata.uid);
  return isStored && !("kubeletVersion" in info && ("osImage" in info || !("bootID" in info)));
}

/** @param implied the kind of an item that names none, as in the API's own NodeList */
function checkedNode({ value, line }: Found, what: string, implied?: string): NodeFacts {
  const { kind = implied, apiVersion } = fieldsOf(value);
  const group = textOf(apiVersion).includes("/") ? ` of ${shown(apiVersion)}` : "";
  if (kind !== "Node" || group) {
    const is = typeof kind === "string" ? `is a ${shown(kind)}${group}` : "has no kind";
    throw new BadText(`${what} ${is}, and only Kubernetes Nodes can be read. ${HOW}`, line);
  }
  const facts = factsOf(value);
  return { ...facts, name: unguarded(facts.name) };
}

function nodesOf(passage: Passage): NodeFacts[] {
  const document = readJson(passage) ?? readYaml(passage);
  const frame = fieldsOf(document.value);
  const lastText = passage.text.slice(passage.text.lastIndexOf("\n") + 1).trim();
  // A closing bracket proves that it is whole, and `...` that the rest was left out on purpose.
  const isEnded = isFlow(passage) || ELISION.test(lastText);
  const cutOff = (missing: string): BadText =>
    new BadText(
      `it ends before ${missing}, so it looks cut off. If you shortened it, end it with a line of "...".`,
      lastLine(passage),
    );

  const isList = document.items !== undefined || /^(Node)?List$/.test(textOf(frame.kind));
  if ("items" in frame && !textOf(frame.kind).endsWith("List") && !isEnded) throw cutOff('the line "kind: List"');
  const implied = frame.kind === "List" ? undefined : textOf(frame.kind).replace(/List$/, "") || undefined;
  const nodes: NodeFacts[] = [];
  let last: unknown;
  for (const item of isList ? (document.items ?? []) : [document]) {
    nodes.push(checkedNode(item, isList ? `item ${nodes.length + 1}` : "this object", implied));
    last = item.value;
  }
  const endsInNode = last !== undefined && (Object.keys(frame).at(-1) === "items" || !("items" in frame));
  if (endsInNode && !isEnded && isCutOff(fieldsOf(last))) throw cutOff("the end of the Node's status.nodeInfo");
  return nodes;
}

const OTHER_OUTPUTS = [
  [/^ *Name: +\S+\n *Roles?: /m, "`kubectl describe`"],
  [/^ *NAME +STATUS +/m, "kubectl's table"],
] as const;

/** @param input with `\n` for line ends */
export function readNodes(input: string): NodeFacts[] {
  // Terminals add colours, and web pages no-break spaces.
  const text = (input.includes("\x1b") ? stripVTControlCharacters(input) : input).replaceAll("\u00a0", " ");
  const nodes: NodeFacts[] = [];
  try {
    for (const passage of documentsOf({ text, line: 1 })) for (const node of nodesOf(passage)) nodes.push(node);
    if (nodes.length === 0) throw new BadText(`it holds no Node. ${HOW}`);
  } catch (error) {
    const other = OTHER_OUTPUTS.find(([pattern]) => pattern.test(text))?.[1];
    if (!other || /\bkind"?: "?Node/.test(text)) throw error;
    throw new BadText(`this is ${other}, which leaves too much out. ${HOW}`);
  }
  return nodes;
}
