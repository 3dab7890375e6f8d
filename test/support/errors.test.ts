import { bulleted, EXIT_CODES, lastLines } from "../../lib/support/errors";

test("each kind of failure has its own exit code, above those for a crash and for drift", () => {
  const codes = Object.values(EXIT_CODES);
  expect([...new Set(codes)].filter((code) => code > 2)).toEqual(codes);
});

test("an item of several lines stays under its bullet", () => {
  expect(bulleted("Found:", ["a\nb", "c"])).toBe("Found:\n  - a\n    b\n  - c");
});

test("the last lines leave out trailing blank ones", () => {
  expect(lastLines("a\nb\nc\n\n", 2)).toBe("b\nc");
});
