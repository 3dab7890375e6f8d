import { z } from "zod";
import { optional } from "../fields";

export const ssh = z.strictObject({ authorizedKeys: optional(z.array(z.string())) });
