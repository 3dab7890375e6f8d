import { z } from "zod";
import { apiNameProblems, LIFETIME_DAYS } from "../certificates";
import { optional, secret } from "../fields";

const days = z.int().min(LIFETIME_DAYS.least).max(LIFETIME_DAYS.most);

const apiName = z.string().superRefine((name, context) => {
  for (const problem of apiNameProblems(name)) context.addIssue(problem);
});

export const certificates = z.strictObject({
  lifetimeDays: optional(days),
  caLifetimeDays: optional(days),
  apiNames: optional(z.array(apiName)),
  ca: optional(z.strictObject({ certificate: z.string(), key: secret })),
  autoRenew: optional(z.boolean()),
});
