// Run before the tests, which have no network.
import { join } from "node:path";
import { ensureTools } from "../../lib/setup/tools";
import { run } from "../../lib/support/process";
import { VERSION } from "../helpers/live-project";
import { RELEASE } from "../release/place";

async function install() {
  // The independent reader of an encrypted backup.
  await ensureTools([{ program: "age", debian: ["age"] }], console.log);
  // The release has a node image of its own.
  await run(
    "node",
    [join(RELEASE, "bin", "kubeup.js"), "setup", "--provider=local", `--kubernetes-version=${VERSION}`],
    {
      env: { KUBEUP_OFFLINE: "1" },
    },
  );
}

void install();
