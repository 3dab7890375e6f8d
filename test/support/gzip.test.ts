import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipTo } from "../../lib/support/gzip";
import { scratchFolder } from "../helpers/scratch";

test.each([0, 1, 4, 9])("gzip reads %i MiB back in order, from a private file", async (count) => {
  const chunks = Array.from({ length: count }, () => randomBytes(1 << 20));
  const file = join(scratchFolder(), "out.gz");
  await gzipTo(Readable.from(chunks), file);
  expect(execFileSync("gzip", ["-dc", file], { maxBuffer: 1 << 24 }).equals(Buffer.concat(chunks))).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a file that cannot be written is named", () =>
  expect(gzipTo(Readable.from([]), join(scratchFolder(), "none", "out.gz"))).rejects.toThrow(/Cannot write .*out\.gz/));
