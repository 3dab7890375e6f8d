import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { changeValues } from "../../../lib/engine/files/change";
import { renderScript } from "../../../lib/engine/transport/script";
import { scratchFolder } from "../../helpers/scratch";

const folder = scratchFolder();
const [file, link, fresh] = ["file", "link", "new/fresh"].map((name) => join(folder, name));
const paths = [file, link, fresh];

function run(changed, obsolete, calls) {
  const script = renderScript("files/change", changeValues({ changed, obsolete }));
  const input = `${script}\nsync() { :; }; file_list=${folder}/list user_files=${folder}/kept; ${calls}`;
  execFileSync("bash", ["--norc"], { input });
}

test("what was there first comes back, after rewrites and however often a deletion is repeated", () => {
  writeFileSync(file, "original");
  symlinkSync("elsewhere", link);
  const owner = `${userInfo().uid}:${userInfo().gid}`;
  const written = paths.map((path) => ({ path, content: "ours", owner }));
  run(written, [], "change_files; change_files");
  expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(["ours", "ours", "ours"]);

  run([], paths, "change_files; change_files; forget_obsolete; change_files; forget_obsolete");
  expect([readFileSync(file, "utf8"), readlinkSync(link), existsSync(fresh)]).toEqual(["original", "elsewhere", false]);
});
