import { DefaultTokenResolver, StringConcat, Token, Tokenization } from "cdktf";
import fc from "fast-check";
import { literal, literalText } from "../../lib/terraform/text";
import { newStack, variable } from "../helpers/stacks";

const stack = newStack();
const x = variable(stack, "x");

const synthesized = (value) =>
  Tokenization.resolve(value, { scope: stack, resolver: new DefaultTokenResolver(new StringConcat()) });

/** Terraform 1.11's reading of a template in which `var.x` is "VALUE". Any other code in it is a fault. */
function evaluated(template: string) {
  return template
    .replace(/^\uFEFF/, "")
    .replace(/\r(?!\n)[^]*|\$\$\{|%%\{|\$\{("(?:[$%]+|\\r|\uFEFF)")\}|\$\{var\.x\}|[$%]\{/g, (match, quoted) => {
      if (match.startsWith("\r")) return match;
      if (quoted) return JSON.parse(quoted);
      if (match === "${var.x}") return "VALUE";
      if (match.length === 3) return match.slice(1);
      throw new Error(`Terraform would run code in ${template}`);
    });
}

const arrives = (text: string) => evaluated(synthesized(literalText(text)));

const awkward = fc.string({ unit: fc.constantFrom(...'$%{}"\\\n\r~a é', "${", "%{", "${var.x}"), maxLength: 8 });

test.each(["${TEST}", "%{x}", "$${a}", "%%{a}", "100%", "\uFEFFa", "\r${a}", "a\r\nb\\n", '"${"a"}"'])(
  "%j arrives as it is",
  (text) => {
    expect(arrives(text)).toBe(text);
  },
);

test("text that Terraform would not read as code stays readable", () => {
  expect(literalText("nc %h %p $HOME {a}")).toBe("nc %h %p $HOME {a}");
});

test("any text arrives as it is, with the tokens in it resolved", () => {
  fc.assert(
    fc.property(fc.array(awkward, { maxLength: 4 }), (parts) => {
      expect(arrives(parts.join(x.stringValue))).toBe(parts.join("VALUE"));
    }),
    { numRuns: 2000 },
  );
});

test("a number token may follow a dollar sign", () => {
  expect(arrives(`costs $${x.numberValue} a month`)).toBe("costs $VALUE a month");
});

test("keys and nested values are protected, and other values are left alone", () => {
  expect(synthesized(literal({ "${a}": ["%{b}", 1, true, null] }))).toEqual({
    '${"$"}{a}': ['${"%"}{b}', 1, true, null],
  });
});

test("tokens of every type pass through", () => {
  const tokens = [x.stringValue, x.numberValue, x.listValue, x.booleanValue, Token.asStringMap(x.value)];
  expect(synthesized(literal(tokens))).toEqual(tokens.map(() => "${var.x}"));
});
