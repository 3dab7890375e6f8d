import { z } from "zod";
import { SNAPSHOT_INTERVAL_HOURS } from "../constants";
import { optional, text } from "../fields";

export const snapshots = z.strictObject({
  intervalHours: z.literal(SNAPSHOT_INTERVAL_HOURS),
  keep: z.int().positive(),
  maxDiskPercent: optional(z.int().min(1).max(100)),
  copyCommand: optional(text),
});
