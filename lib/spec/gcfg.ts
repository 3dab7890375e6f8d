// The INI dialect in which the cloud controllers read their settings: gopkg.in/gcfg.v1.

/** Each key's values, by key, by the text between a section's brackets. */
export type GcfgSections = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

/** Never shows the value, which may be a secret. */
export function gcfgValueProblems(subject: string, value: string): string[] {
  if (/[\r\n]/.test(value)) return [`${subject} holds a line break. Put the value on one line.`];
  return value.includes("\0") ? [`${subject} holds a NUL character. Remove it.`] : [];
}

/** Outside quotes, `;` and `#` start a comment and spaces are trimmed. Inside, only these two need an escape. */
function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&")}"`;
}

function sorted<Value>(record: Readonly<Record<string, Value>>): [string, Value][] {
  return Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A key with several values is repeated. */
export function renderGcfg(sections: GcfgSections): string {
  return sorted(sections)
    .map(([section, keys]) => {
      const lines = sorted(keys).flatMap(([key, values]) => values.map((value) => `${key} = ${quoted(value)}\n`));
      return `[${section}]\n${lines.join("")}`;
    })
    .join("\n");
}
