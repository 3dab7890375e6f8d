import { z } from "zod";

/** An age public key, classic or post-quantum, in Bech32. */
export const AGE_RECIPIENT = /^age1(pq1[02-9ac-hj-np-z]+|[02-9ac-hj-np-z]{58})$/;

export const backups = z.strictObject({ recipients: z.array(z.string().regex(AGE_RECIPIENT)) });
