// Run before the tests, which have no network. age is the independent reader of an encrypted backup.
import { ensureTools } from "../../lib/setup/tools";

void ensureTools([{ program: "age", debian: ["age"] }], console.log);
