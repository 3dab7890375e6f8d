import { join } from "node:path";
import { cachePath } from "../../../lib/support/paths";

export const INSTALLS = cachePath("test-packaged");
export const FROM_TARBALL = join(INSTALLS, "from a tarball");
export const FROM_GIT = join(INSTALLS, "from git");
