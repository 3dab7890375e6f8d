import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, findProgram, run } from "../../lib/support/process";
import { scratchFolder } from "../helpers/scratch";

afterEach(() => jest.restoreAllMocks());

test("arguments, input and environment arrive as data", async () => {
  const options = { input: "é\n", env: { WORD: "a b" } };
  expect(await run("sh", ["-c", 'cat; echo "$1|$WORD"', "sh", "$HOME;"], options)).toBe("é\n$HOME;|a b\n");
});

test("an attempt reports the exit code and each stream, also line by line", async () => {
  const onLine = jest.fn();
  const outcome = await attempt("sh", ["-c", "echo out; printf err >&2; exit 3"], { onLine });
  expect(outcome).toEqual({ code: 3, stdout: "out\n", stderr: "err" });
  expect(onLine.mock.calls.sort()).toEqual([
    ["err", "stderr"],
    ["out", "stdout"],
  ]);
});

test("a failed run ends with the last output", async () => {
  await expect(run("sh", ["-c", "echo broke >&2; exit 3"])).rejects.toThrow(/exited with 3:\nbroke$/);
});

test("a program ended by a signal has failed", async () => {
  expect((await attempt("sh", ["-c", "kill $$"])).code).not.toBe(0);
});

test("a program may exit without reading its input", async () => {
  expect((await attempt("true", [], { input: "x".repeat(1_000_000) })).code).toBe(0);
});

test("a missing program is a missing tool", async () => {
  await expect(run("kubeup-no-such-program", [])).rejects.toMatchObject({ kind: "tool" });
});

test("a folder or a plain file on the PATH is not a program", () => {
  const folders = [scratchFolder(), scratchFolder(), scratchFolder()];
  const [folder, plain, program] = folders.map((parent) => join(parent, "docker"));
  mkdirSync(folder);
  writeFileSync(plain, "", { mode: 0o644 });
  writeFileSync(program, "", { mode: 0o755 });
  jest.replaceProperty(process, "env", { PATH: folders.join(delimiter) });
  expect([findProgram("docker"), findProgram("podman")]).toEqual([program, undefined]);
});
