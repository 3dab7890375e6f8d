import { cachePath } from "../../lib/support/paths";

/** The release whose stored formats every later one must open. */
export const RELEASE_COMMIT = "0f03943f495b1c5ddd802001d9f520b653e21de4";
export const RELEASE_FOLDER = `release-${RELEASE_COMMIT}`;
export const RELEASE = cachePath(RELEASE_FOLDER);
