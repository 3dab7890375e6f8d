import { readFileSync } from "node:fs";
import { quote } from "shlex";
import { packagedFile } from "../../support/paths";

/** The variables that a script reads. A list becomes an array, and a flag `true` or `false`. */
export type Values = Readonly<Record<string, string | number | boolean | readonly string[]>>;

const texts = new Map<string, string>();

/**
 * A node has none of these files, so one that a script sources is put in its place.
 * @param name the path under `lib/engine`, without `.sh`
 */
export function scriptText(name: string): string {
  const text =
    texts.get(name) ??
    readFileSync(packagedFile("engine", `${name}.sh`), "utf8").replace(
      /^source lib\/engine\/(.+)\.sh$/gm,
      (_line, other: string) => scriptText(other),
    );
  texts.set(name, text);
  return text;
}

/** The braces make a script that was cut short a syntax error, so that no part of it runs. */
export function renderScript(name: string, values: Values): string {
  const assignments = Object.entries(values).map(([variable, value]) =>
    typeof value === "object" ? `${variable}=(${value.map(quote).join(" ")})` : `${variable}=${quote(String(value))}`,
  );
  return ["{", scriptText("transport/prelude"), ...assignments, scriptText(name), "}\n"].join("\n");
}

/** Runs as root a script that arrives on standard input, where no process list shows it. Data may follow it there. */
export function commandFor(script: string): string {
  // `read` takes no byte beyond the script. Not every `head` promises that.
  const readAndRun = `LC_ALL=C; read -rN ${Buffer.byteLength(script)} && eval \\"\\$REPLY\\"`;
  return `bash -c '[ $UID = 0 ] || set -- sudo -n; exec "$@" bash -c "${readAndRun}"'`;
}
