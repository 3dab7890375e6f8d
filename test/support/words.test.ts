import { counted, shown, table } from "../../lib/support/words";

test("a count agrees with its noun", () => {
  expect([0, 1, 2].map((count) => counted(count, "node"))).toEqual(["0 nodes", "1 node", "2 nodes"]);
});

test.each([
  ["3", '"3"'],
  [3, "3"],
  [NaN, "NaN"],
  [undefined, "undefined"],
  ["a\nb", '"a\\nb"'],
])("%p is shown as it would be written in code", (value, text) => {
  expect(shown(value)).toBe(text);
});

test("a table aligns its columns and leaves no trailing space", () => {
  const rows = [
    ["NAME", "STATUS"],
    ["prod-web-1", ""],
    ["a", "Ready"],
  ];
  expect(table(rows)).toBe("NAME         STATUS\nprod-web-1\na            Ready");
});
