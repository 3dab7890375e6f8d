import { parseNames, recordedText, vanishedNames } from "../../tools/records/names";

const recorded = parseNames('# a: comment\naws aws_instance: web["a"] web["b"]\nroot Role:\n');

test("a name or an owner that disappears is reported", () => {
  expect(vanishedNames(recorded, parseNames('aws aws_instance: web["b"]'))).toEqual([
    'aws aws_instance.web["a"]',
    "root Role",
  ]);
});

test("one that is added is not, and recording keeps those that have gone", () => {
  const more = parseNames(recordedText(recorded, parseNames("root Role: name\nroot Taint:")));
  expect([...more.keys()]).toEqual(["aws aws_instance", "root Role", "root Taint"]);
  expect(vanishedNames(recorded, more)).toEqual([]);
});
