import { messageOf } from "../lib/support/errors";
import { ensureEmulators } from "./emulators";

ensureEmulators(console.log).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 8;
});
