import { z } from "zod";
import { optional, secret } from "../fields";
import { NO_PROXY_ENTRY, PROXY_URL } from "../servers";

const url = z.union([z.string().regex(PROXY_URL), secret]);

export const proxy = z.strictObject({
  http: optional(url),
  https: optional(url),
  noProxy: optional(z.array(z.string().regex(NO_PROXY_ENTRY))),
  forControlPlane: optional(z.boolean()),
});
