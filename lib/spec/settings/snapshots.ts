import { z } from "zod";
import { SNAPSHOT_INTERVAL_HOURS } from "../constants";
import { optional, text } from "../fields";

export const snapshots = z.strictObject({
  intervalHours: z.literal(SNAPSHOT_INTERVAL_HOURS),
  keep: z.int().positive(),
  copyCommand: optional(text),
});
