import { z } from "zod";
import { optional } from "../fields";
import { NODE_PATH } from "../files";
import { SNAPSHOTTERS } from "../runtime";

export const runtime = z.strictObject({
  managedByUser: optional(z.boolean()),
  snapshotter: optional(z.enum(SNAPSHOTTERS)),
  dataDirectory: optional(z.string().regex(NODE_PATH)),
  logMaxSizeMiB: optional(z.int().min(1)),
  logMaxFiles: optional(z.int().min(2)),
});
