// The real kubectl decides what a manifest means. The engine must get just that, and synth may refuse none that it takes.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Fn } from "cdktf";
import { Manifest } from "cdktf-kubeup";
import fc from "fast-check";
import { stringify } from "yaml";
import { wantsOf } from "../../lib/cli/shared/bundle-wants";
import { checkTexts } from "../../lib/constructs/contents/manifest-source";
import { parsePrinted, stringifyExactly } from "../../lib/engine/cluster/exact-json";
import { openRelease } from "../../lib/engine/releases/contents";
import { readDocumentsWith } from "../../lib/engine/releases/read-objects";
import { ReleaseGatherer } from "../../lib/setup/bundle/releases";
import { parseManifest } from "../../lib/spec/manifest";
import { attempt } from "../../lib/support/process";
import { input, SAVED } from "../helpers/inputs";
import { localShell } from "../helpers/programs";
import { scratchFolder } from "../helpers/scratch";
import { addCluster, declaredSpec, folderOf, newStack, variable } from "../helpers/stacks";
import { apiServerPrograms } from "./api-server/programs";

const RUNS = Number(process.env.KUBEUP_TEST_RUNS ?? 300);
const HEAD = "apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: a\n";
let programs: string;

beforeAll(async () => void (programs = await apiServerPrograms()));

const byEngine = (source) => readDocumentsWith(localShell({ programs }), source);

/** By another kind of patch than the engine's, and each file by itself. Those that kubectl refuses give nothing. */
async function byKubectl(texts: string[]) {
  const folder = scratchFolder();
  // A marker after each file tells the objects apart, and the errors name the files.
  const names = texts.flatMap((text, index) => {
    writeFileSync(join(folder, `${index}.yaml`), text);
    writeFileSync(
      join(folder, `${index}-end.yaml`),
      '{"apiVersion": "v1", "kind": "End", "metadata": {"name": "end"}}',
    );
    return [`${index}.yaml`, `${index}-end.yaml`];
  });
  const args = [
    "patch",
    "--local",
    "--type=json",
    "--patch=[]",
    "--output=json",
    ...names.map((name) => `--filename=${name}`),
  ];
  const { stdout, stderr } = await attempt(join(programs, "kubectl"), args, { cwd: folder });
  const results = [[]];
  for (const object of parsePrinted(stdout))
    if (object["kind"] === "End") results.push([]);
    else results.at(-1).push(object);
  expect(results).toHaveLength(texts.length + 1);
  const isValid = ({ apiVersion, metadata }) => apiVersion && typeof metadata?.name === "string" && metadata.name;
  return texts.map((_, index) =>
    new RegExp(`\\b${index}\\.yaml`).test(stderr) || results[index].length === 0 || !results[index].every(isValid)
      ? undefined
      : results[index],
  );
}

const refusals = (text) => checkTexts("it", new Map([["it", text]])).problems;

const SCALARS =
  `. e2 e1000 1e3 1E-3 .5 5. -.5 +.5 .e1 0644 0o644 0O17 089 0x1F 0X1F -0x1f 0b101 1_000 _1 1__0 +1 -0 1.10 1.2.3 22:30 1:2:3 y Y n yes No ON off
  True tRue ~ null Null nUll NaN inf 2026-01-02 2026-01-02T03:04:05Z = -x ?x :x a:b a#b <<a 1e999 0x é 1,000 "1" 'it''s' "\\u00e9\\x41\\t"`.split(
    /\s+/,
  );

const FORMS = [
  ...SCALARS.map((scalar) => `value: ${scalar}\n`),
  "a: !!str 12\nb: !!int '12'\nc: !!float 1\nd: !!binary aGVsbG8=\ne: !!bool yes\nf: !!null ~\n",
  "n: 1\nyes: 2\n12: 3\n0x10: 4\n",
  "a: 1\na: 2\n",
  "base: &base {a: 1, b: 2}\nother:\n  <<: *base\n  b: 3\nboth:\n  <<: [*base, {c: 4}]\n",
  'spec:\n  list: [\n  "a",\n"b",\n  ]\n  map: {\n  a: 1\n  }\n',
  'spec:\n  text: "one\n  two\nthree"\n',
  "a: |+\n  x\n\nb: >-\n  x\n  y\n\n  z\nc: |2\n    x\nd: plain\n  more\n",
  "? a\n: b\nempty:\nlist:\n- - 1\n-\n- a: 1\n  b: 2\n",
  "a: b\t# after a tab\nc: [1,\t2]\n",
  `a: 1\n---\n# nothing\n--- # a comment\n${HEAD}...\n`,
];

const WHOLE = [
  ...["dot-and-e.yaml", "number-spellings.yaml", "flow-list.yaml", "two-objects.json"].map((name) =>
    input(name).toString(),
  ),
  ...FORMS.map((form) => HEAD + form),
  "{apiVersion: v1, kind: ConfigMap, metadata: {name: flow}}\n",
  "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: implied}\n",
  '{\n\t"apiVersion": "v1",\n\t"kind": "List",\n\t"items": [{"apiVersion": "v1", "kind": "A", "metadata": {"name": "a\\/}"}}]\n}',
];

test("the hand-written forms of YAML pass synth, and mean the same to a review, the engine and kubectl", async () => {
  const wanted = await byKubectl(WHOLE);
  for (const [index, text] of WHOLE.entries()) {
    expect({ text, objects: wanted[index], refusals: refusals(text) }).toEqual({
      text,
      objects: expect.any(Array),
      refusals: [],
    });
    expect({ text, objects: parseManifest(text)?.objects }).toEqual({ text, objects: wanted[index] });
  }
  const folder = scratchFolder();
  WHOLE.forEach((text, index) => writeFileSync(join(folder, `${1000 + index} a's.yaml`), text));
  expect(await byEngine({ path: folder })).toEqual(wanted.flat());
});

test("generated documents do too", async () => {
  const scalar = fc.oneof(
    fc.constantFrom(...SCALARS),
    fc.string({ unit: fc.constantFrom(..."0179._-+exXobE"), minLength: 1, maxLength: 6 }),
  );
  const plain = fc.sample(scalar, { seed: 14, numRuns: RUNS }).map((text) => `${HEAD}value: ${text}\n`);
  const value = fc
    .jsonValue({ stringUnit: "grapheme-ascii" })
    .filter((json) => !/\d{16}|e[-+]\d|__proto__|"<<"|\?/.test(JSON.stringify(json)));
  const style = fc.record({
    collectionStyle: fc.constantFrom("block", "flow"),
    indentSeq: fc.boolean(),
    lineWidth: fc.constantFrom(0, 20),
  });
  const printed = fc
    .sample(fc.tuple(value, style), { seed: 14, numRuns: RUNS })
    .map(([spec, options]) => HEAD + stringify({ spec }, options).replace(/^\{/, "all: {"));
  const texts = [...plain, ...printed];
  const taken = (await byKubectl(texts)).flatMap((objects, index) =>
    objects ? [{ text: texts[index], objects }] : [],
  );
  expect(taken.length).toBeGreaterThan(RUNS * 1.5);
  for (const { text, objects } of taken) {
    expect({ text, refusals: refusals(text) }).toEqual({ text, refusals: [] });
    expect({ text, objects: parseManifest(text)?.objects ?? objects }).toEqual({ text, objects });
  }
});

test("synth refuses no slip of the hand that kubectl takes, and most of those that it does not", async () => {
  const typed = fc.constantFrom(
    "",
    " ",
    "  ",
    "\t",
    "\n",
    "\n  ",
    "\n- ",
    ": ",
    ..."-:#'\"[]{},&*!|>?%@\\",
    "\n...\n",
    "\n---\n",
    "\u0085",
    "\u2028",
  );
  const slip = fc.tuple(
    fc.constantFrom(...WHOLE.slice(0, 4), ...WHOLE.slice(-13)),
    fc.array(fc.tuple(fc.nat(), fc.nat(2), typed), { minLength: 1, maxLength: 2 }),
  );
  const texts = fc
    .sample(slip, { seed: 14, numRuns: RUNS * 5 })
    .map(([text, edits]) =>
      edits.reduce(
        (result, [at, lost, added]) =>
          result.slice(0, at % result.length) + added + result.slice((at % result.length) + lost),
        text,
      ),
    );
  const verdicts = await byKubectl(texts);
  expect(
    texts
      .filter((text, index) => verdicts[index] && refusals(text).length > 0)
      .map((text) => JSON.stringify([text.replace(HEAD, "^"), refusals(text)])),
  ).toEqual([]);
  const bad = texts.filter((_, index) => !verdicts[index]);
  expect(bad.filter((text) => refusals(text).length > 0).length).toBeGreaterThan(bad.length / 2);
});

test.each(SAVED)("the engine reads a file saved %s", async (_form, save) => {
  const path = join(scratchFolder(), "file.yaml");
  writeFileSync(path, save(`${HEAD}text: |\n  é\n  b\n`));
  expect(await byEngine({ path })).toMatchObject([{ text: "é\nb\n" }]);
});

test("a folder of more files than one kubectl is given is read whole and in order, whatever their names", async () => {
  const path = scratchFolder();
  const names = ['a,b "c" $(d) *', ...Array.from({ length: 600 }, (_, index) => `b${1000 + index}`)];
  for (const name of names) writeFileSync(join(path, `${name}.yaml`), `${HEAD}from: ${JSON.stringify(name)}\n`);
  writeFileSync(join(path, "empty.yaml"), "# nothing\n");
  expect((await byEngine({ path })).map((object) => object["from"])).toEqual(names);
});

test("a whole number beyond JavaScript's arrives as it was", async () => {
  const objects = await byEngine({
    text: `${HEAD}most: 9223372036854775807\nlist: [-9007199254740993]\ntext: "a: 9007199254740993"\n`,
  });
  expect(stringifyExactly(objects)).toMatch(
    /"list":\[-9007199254740993\].*"most":9223372036854775807,"text":"a: 9007199254740993"/,
  );
});

test("the engine builds a kustomization, and names the file that kubectl cannot read", async () => {
  const path = scratchFolder();
  for (const folder of ["base", "prod"]) mkdirSync(join(path, folder));
  writeFileSync(join(path, "base/kustomization.yaml"), "resources: [a.yaml]\n");
  writeFileSync(join(path, "base/a.yaml"), HEAD);
  writeFileSync(join(path, "prod/kustomization.yaml"), "resources: [../base]\nnamePrefix: prod-\n");
  expect(await byEngine({ path, kustomization: "prod" })).toMatchObject([{ metadata: { name: "prod-a" } }]);
  writeFileSync(join(path, "base/a.yaml"), "a: [\n");
  await expect(byEngine({ path })).rejects.toThrow("base/a.yaml");
  await expect(byEngine({ path, kustomization: "prod" })).rejects.toThrow("a.yaml");
});

test("a bundle reads a synthesized manifest around its tokens, and refuses an image that is one", async () => {
  const stack = newStack();
  const cluster = addCluster(stack);
  const late = Fn.join("}", [variable(stack, "tag").stringValue, "{"]);
  const pod = (tag) =>
    `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a-${late}\nspec:\n  containers:\n  - image: app:${tag}\n    args: ['\${X}', '${late}']\n`;
  new Manifest(stack, "plain", { cluster, content: pod("1") });
  new Manifest(stack, "late", { cluster, content: pod(late) });
  const wants = wantsOf(declaredSpec(stack), folderOf(stack));
  const imagesOf = (name) =>
    new ReleaseGatherer(wants, "", "", join(programs, "kubectl")).imagesOf(name, wants.releases![name]);
  expect(openRelease({ options: wants }, wants.releases!.plain).manifest!.content).toContain("'${X}'");
  expect(await imagesOf("plain")).toEqual(["app:1"]);
  await expect(imagesOf("late")).rejects.toThrow("release late: its image app:<token> is a token");
});
