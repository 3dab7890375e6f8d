import { z } from "zod";
import { optional, secret } from "../fields";
import { SERVER_URL, USER_NAME } from "../servers";

/** A mirror or a registry. */
export const server = z
  .strictObject({
    url: z.string().regex(SERVER_URL),
    ca: optional(z.string()),
    login: optional(z.strictObject({ username: z.string().regex(USER_NAME), password: secret })),
  })
  .refine(({ url, login }) => !login || /^https:/i.test(url), "needs https, since it has a password");

export type ServerSpec = z.output<typeof server>;
