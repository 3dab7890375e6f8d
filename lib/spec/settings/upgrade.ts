import { z } from "zod";
import { SAFETY_LEVELS } from "../constants";
import { optional } from "../fields";

export const upgrade = z.strictObject({
  maxParallel: optional(z.int().positive()),
  safety: optional(z.enum(SAFETY_LEVELS)),
  drainTimeoutSeconds: optional(z.int().positive()),
});
