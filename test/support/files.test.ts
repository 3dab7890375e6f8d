import { readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { sha256, sha256OfFile } from "../../lib/support/digest";
import { exclusively } from "../../lib/support/exclusively";
import { readIfPresent, writePrivateFile } from "../../lib/support/files";
import { scratchFolder } from "../helpers/scratch";

const mode = (path) => statSync(path).mode & 0o777;
const newPath = () => join(scratchFolder(), "file");

test("a private file and its new folder are the owner's alone", () => {
  const path = join(scratchFolder(), "prod", "kubeconfig");
  writePrivateFile(path, "text");
  expect([mode(dirname(path)), mode(path)]).toEqual([0o700, 0o600]);
});

test("writing over a readable file makes it private and leaves no draft", () => {
  const path = newPath();
  writeFileSync(path, "old", { mode: 0o644 });
  writePrivateFile(path, "new");
  expect([readIfPresent(path), mode(path), readdirSync(dirname(path))]).toEqual(["new", 0o600, ["file"]]);
});

test("a missing file reads as undefined", () => {
  expect(readIfPresent(newPath())).toBeUndefined();
});

test("a file has the digest of its content", async () => {
  const path = newPath();
  writeFileSync(path, "abc");
  expect(sha256("abc")).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  expect(await sha256OfFile(path)).toBe(sha256("abc"));
});

test("exclusive work loses no update", async () => {
  const path = newPath();
  const increment = async () => {
    const count = Number(readIfPresent(path) ?? 0);
    await yieldTurn();
    writePrivateFile(path, String(count + 1));
  };
  await Promise.all([1, 2, 3, 4].map(() => exclusively(path, increment)));
  expect(readIfPresent(path)).toBe("4");
});

test("failed work frees the lock", async () => {
  const path = newPath();
  await expect(exclusively(path, () => Promise.reject(new Error("broke")))).rejects.toThrow("broke");
  expect(readdirSync(dirname(path))).toEqual([]);
});
