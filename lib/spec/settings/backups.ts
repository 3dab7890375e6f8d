import { z } from "zod";
import { AGE_RECIPIENT } from "../constants";

export const backups = z.strictObject({ recipients: z.array(z.string().regex(AGE_RECIPIENT)) });
