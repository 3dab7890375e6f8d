// Finds the documents in what people paste, and the items of a List, by their lines. A YAML parser needs about thirty
// times a text's size in memory, so it is given one Node at a time.

/** A part of the input, and the number of its first line. */
export interface Passage {
  readonly text: string;
  readonly line: number;
}

export interface Line {
  readonly number: number;
  readonly indent: number;
  /** What follows the indent. */
  readonly content: string;
  /** Offsets in the passage. */
  readonly start: number;
  readonly end: number;
}

/** All but the empty lines. */
export function* linesOf({ text, line }: Passage): Generator<Line> {
  for (let start = 0, number = line; start < text.length; number++) {
    const found = text.indexOf("\n", start);
    const end = found < 0 ? text.length : found;
    let first = start;
    while (text[first] === " ") first++;
    const content = text.slice(first, end).trimEnd();
    if (content) yield { number, indent: first - start, content, start, end };
    start = end + 1;
  }
}

function between({ text }: Passage, first: Line, last: Line): Passage {
  return { text: text.slice(first.start, last.end), line: first.number };
}

const KEY = /^["']?([a-z][\w.-]*)["']? ?:(\s|$)/;
const ITEM = /^-(\s|$)/;
const FLOW_START = /^(\{\s*($|["}#]|\w+:)|\[\s*($|[{\]]))/;
const FLOW_PART = /^(["{}\]]|\[\s*($|[{"\]]))/;
const MARKER = /^(---|\.\.\.)(\s|$)/;

/** A line that stands for what someone left out. */
export const ELISION = /^(- )?([[(<]?(\.{3,}|…)[\])>]?|[[(<](\.\.\. ?)?(snip(ped)?|omitted|truncated)[^\n:]*[\])>])$/i;

/** Whether it is in brackets, as JSON is. */
export const isFlow = ({ text }: Passage): boolean => /^\s*[{[]/.test(text);

export const isItem = (line: Line): boolean => ITEM.test(line.content);

class Document {
  last: Line;
  private readonly keys = new Set<string>();
  private readonly isFlow: boolean;

  constructor(readonly first: Line) {
    this.last = first;
    this.isFlow = FLOW_START.test(first.content);
  }

  /** Outputs are often pasted one after another, with no `---` between. */
  isFollowedBy({ indent, content }: Line): boolean {
    if (indent > this.first.indent) return false;
    const key = KEY.exec(content)?.[1];
    if (this.isFlow) return /[}\]]$/.test(this.last.content) && (key !== undefined || FLOW_START.test(content));
    return key === undefined ? FLOW_START.test(content) : this.keys.has(key);
  }

  /** A prompt or a code fence is left out if nothing of the document follows it, and else is the parser's to refuse. */
  add(line: Line): void {
    const isInner = line.indent > this.first.indent;
    const key = isInner ? undefined : KEY.exec(line.content)?.[1];
    if (key !== undefined) this.keys.add(key);
    const isOwn = this.isFlow ? FLOW_PART.test(line.content) : isItem(line) || ELISION.test(line.content);
    if (isInner || key !== undefined || isOwn) this.last = line;
  }
}

const startsDocument = ({ content }: Line): boolean =>
  KEY.test(content.replace(/^- +/, "")) || FLOW_START.test(content);

export function* documentsOf(input: Passage): Generator<Passage> {
  let open: Document | undefined;
  for (const line of linesOf(input)) {
    if (line.content.startsWith("#")) continue;
    // At the margin `...` ends a YAML document, but people mean "and so on" by it.
    const isMarker =
      MARKER.test(line.content) && !ELISION.test(line.content) && line.indent <= (open?.first.indent ?? 0);
    if (open && (isMarker || open.isFollowedBy(line))) {
      yield between(input, open.first, open.last);
      open = undefined;
    }
    if (!open && startsDocument(line)) open = new Document(line);
    open?.add(line);
  }
  if (open) yield between(input, open.first, open.last);
}

export interface SplitList {
  /** The document's other lines. There are none if it is a bare sequence. */
  readonly frame: readonly Passage[];
  /** Each is a sequence of one. */
  readonly items: readonly Passage[];
}

/** Takes apart a document in block style that is a sequence, or has one under `items`. */
export function splitList(document: Passage): SplitList | undefined {
  const starts: Line[] = [];
  let margin: number | undefined;
  let isDue = true;
  let after: Line | undefined;
  for (const line of linesOf(document)) {
    if (line.content.startsWith("#") || ELISION.test(line.content)) continue;
    margin ??= line.indent;
    const [first] = starts;
    if (isItem(line) && (first ? line.indent === first.indent : isDue)) starts.push(line);
    else if (!first) isDue = line.indent === margin && /^["']?items["']?:\s*(#.*)?$/.test(line.content);
    else if (line.indent <= first.indent) {
      after = line;
      break;
    }
  }
  if (!starts[0]) return undefined;
  const from = (line: Line, next?: Line): Passage => ({
    text: document.text.slice(line.start, next?.start),
    line: line.number,
  });
  const head = { text: document.text.slice(0, starts[0].start), line: document.line };
  return {
    frame: [head, ...(after ? [from(after)] : [])].filter(({ text }) => text !== ""),
    items: starts.map((line, index) => from(line, starts[index + 1] ?? after)),
  };
}
