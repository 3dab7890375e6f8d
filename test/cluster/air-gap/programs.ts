import { readdirSync } from "node:fs";
import { cachedDirectory } from "../../../lib/setup/cache";
import { run } from "../../../lib/support/process";

/** The root of Debian's proxy and registry. They are unpacked, not installed, so no service starts on this machine. */
export function serverPrograms(): Promise<string> {
  return cachedDirectory("test-servers-1", async (cwd) => {
    await run("apt-get", ["update"]);
    await run("apt-get", ["download", "tinyproxy-bin", "docker-registry"], { cwd });
    for (const file of readdirSync(cwd)) await run("dpkg-deb", ["--extract", file, "."], { cwd });
  });
}
