import { readFileSync } from "node:fs";
import type { Node } from "../../spec/nodes";
import { KubeupError } from "../../support/errors";
import type { Session } from "../session";

export interface UserScript {
  /** Its `#!` line is read here, since a node may forbid running files from where the script is put. */
  readonly interpreter: readonly string[];
  readonly content: Buffer;
}

export interface ScriptResult {
  readonly node: string;
  /** Null if the script could not be run, or its end is unknown. */
  readonly exitCode: number | null;
  /** Both streams, or why there is no exit code. */
  readonly output: string;
}

/** Undoes what an editor on Windows adds: a byte order mark, and CRLF if the first line ends with it. */
export function parseScript(path: string, bytes: Buffer): UserScript {
  const refuse = (why: string): KubeupError => new KubeupError("input", `The script ${path} ${why}`);
  // In Latin-1 each byte is one character, so all others stay as they are.
  let text = bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, "");
  if (/^(\xFF\xFE|\xFE\xFF)/.test(text)) throw refuse("is in UTF-16. Save it as UTF-8.");
  if (text.trim() === "") throw refuse("is empty.");
  if (text.slice(0, 80).includes("\0")) throw refuse("is not text. Give a script, not a program.");
  if (/^[^\n]*\r\n/.test(text)) text = text.replaceAll("\r\n", "\n");
  // As Linux reads it: a program, and all the rest as one argument.
  const [, program = "bash", argument] = /^#![ \t]*(\S+)[ \t]*(.*?)[ \t]*$/m.exec(text.split("\n", 1)[0] ?? "") ?? [];
  return { interpreter: argument ? [program, argument] : [program], content: Buffer.from(text, "latin1") };
}

export function readScript(path: string): UserScript {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new KubeupError("input", `Cannot read the script ${path} (${(error as NodeJS.ErrnoException).code}).`);
  }
  return parseScript(path, bytes);
}

/** As root, on each node whatever it does on the others. What it prints may be secret, and stays out of the log. */
export function runScript(
  session: Session,
  nodes: readonly Node[],
  { interpreter, content }: UserScript,
  { args, seconds }: { readonly args: readonly string[]; readonly seconds: number },
): Promise<ScriptResult[]> {
  const values = { INTERPRETER: interpreter, ARGUMENTS: args, LIMIT: seconds };
  const options = { input: content.toString("base64"), answers: true, seconds: seconds + 30 };
  return session.inParallel(nodes, async (node) => {
    try {
      const answer = await session.shell(node, "script").run("operations/user-script", values, options);
      const end = answer.lastIndexOf("\n");
      return { node: node.name, exitCode: Number.parseInt(answer.slice(end + 1), 10), output: answer.slice(0, end) };
    } catch (error) {
      if (!(error instanceof KubeupError)) throw error;
      return { node: node.name, exitCode: null, output: error.message };
    }
  });
}
