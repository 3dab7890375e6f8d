/** How many letters must be added, dropped or changed to turn one into the other. */
function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [line, letter] of [...from].entries()) {
    const next = [line + 1];
    for (const [index, other] of [...to].entries()) {
      const [changed = 0, dropped = 0, added = 0] = [row[index], row[index + 1], next[index]];
      next.push(Math.min(changed + Number(letter !== other), dropped + 1, added + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

const letters = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The known word of which this one is likely a misspelling. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const given = letters(word);
  const most = given.length > 4 ? 2 : 1;
  return [...known]
    .filter((candidate) => Math.abs(letters(candidate).length - given.length) <= most)
    .map((candidate) => ({ candidate, cost: distance(given, letters(candidate)) }))
    .filter(({ cost }) => cost <= most)
    .sort((a, b) => a.cost - b.cost)[0]?.candidate;
}
