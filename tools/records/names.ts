// A recorded list of names that users rely on. Each line is `owner: name name …`.

export type Names = ReadonlyMap<string, readonly string[]>;

export function parseNames(text: string): Names {
  const lines = [...text.matchAll(/^([^#\n][^:\n]*):(.*)$/gm)];
  return new Map(lines.map(([, owner = "", names = ""]) => [owner, names.split(" ").filter(Boolean)]));
}

/** Recording never drops a name. That takes an edit by hand, which a reviewer sees. */
export function recordedText(recorded: Names, current: Names): string {
  const lines = [...new Set([...recorded.keys(), ...current.keys()])].sort().map((owner) => {
    const names = new Set([...(recorded.get(owner) ?? []), ...(current.get(owner) ?? [])]);
    return [`${owner}:`, ...[...names].sort()].join(" ");
  });
  return ["# `npm run records` adds to this list. Taking a name out breaks users.", ...lines, ""].join("\n");
}

export function vanishedNames(recorded: Names, current: Names): string[] {
  return [...recorded].flatMap(([owner, names]) => {
    const kept = current.get(owner);
    return kept ? names.filter((name) => !kept.includes(name)).map((name) => `${owner}.${name}`) : [owner];
  });
}
