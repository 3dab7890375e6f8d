import { z } from "zod";
import { optional } from "../fields";
import { REGISTRY_HOST } from "../servers";
import { server } from "./server";

export const registries = z.strictObject({
  clusterImages: optional(server),
  mirrors: optional(z.array(server.safeExtend({ of: z.string().regex(REGISTRY_HOST) }))),
  others: optional(z.array(server)),
});
