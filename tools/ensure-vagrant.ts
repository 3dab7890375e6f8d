// Gets Vagrant alone, for the tests that need no hypervisor.
import { ensureTools, VAGRANT } from "../lib/setup/tools";
import { messageOf } from "../lib/support/errors";

ensureTools([VAGRANT], console.log).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 8;
});
