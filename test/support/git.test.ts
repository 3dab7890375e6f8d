import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writePrivateFile } from "../../lib/support/files";
import { keepOutOfGit } from "../../lib/support/git";
import { scratchFolder } from "../helpers/scratch";

let root: string;
const git = (...args: string[]) => execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" });
const added = () => git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean);

async function save(file: string) {
  await keepOutOfGit(join(root, file));
  writeFileSync(join(root, file), "keys");
}

beforeEach(() => {
  process.env.KUBEUP_PROJECT = root = scratchFolder();
  mkdirSync(join(root, "sub"));
});
afterAll(() => delete process.env.KUBEUP_PROJECT);

test.each(["prod.tar.gz", "sub/prod.tar.gz", "sub/#my [1]* backup ", "!x", "-x"])(
  "git does not add %j",
  async (file) => {
    git("init");
    await save(file);
    expect(added()).toEqual([]);
  },
);

test("nor does a repository that is made later", async () => {
  await save("prod.tar.gz");
  git("init");
  expect(added()).toEqual([".gitignore"]);
});

test("a file that git tracks or is told to add is refused", async () => {
  git("init");
  writeFileSync(join(root, "tracked"), "");
  writeFileSync(join(root, ".gitignore"), "!wanted\n");
  git("add", "tracked");
  for (const file of ["tracked", "wanted"]) await expect(save(file)).rejects.toThrow("Give another name");
});

test("nothing in .kubeup/ is added, though the project does not ignore it", () => {
  git("init");
  writePrivateFile(join(root, ".kubeup", "prod", "kubeconfig"), "key");
  expect(added()).toEqual([]);
});
