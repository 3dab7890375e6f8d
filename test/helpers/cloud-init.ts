import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CLOUD_INIT_MODULES, PYTHON } from "../../tools/emulators";

/** What the real cloud-init makes of user data: `{ config, scripts }`. Throws if its schema check fails. */
export function firstBoot(userData: string) {
  const { status, stdout, stderr } = spawnSync(PYTHON, [join(__dirname, "first-boot.py")], {
    input: userData,
    env: { PYTHONPATH: CLOUD_INIT_MODULES },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
