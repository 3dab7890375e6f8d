// Gets checkov, and nft for the test of the metadata guard.
import { ensureTools } from "../lib/setup/tools";
import { messageOf } from "../lib/support/errors";
import { ensureCheckov } from "./checkov";

async function main(): Promise<void> {
  process.env.PATH += ":/usr/sbin:/sbin";
  await ensureTools([{ program: "nft", debian: ["nftables"], fedora: "nftables" }], console.log);
  await ensureCheckov(console.log);
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 8;
});
