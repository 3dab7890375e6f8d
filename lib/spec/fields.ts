// What several parts of the schema are made of.
import { z } from "zod";
import { ENVIRONMENT_VARIABLE } from "./files";
import { DNS_LABEL, NODE_NAME } from "./names";

/** Terraform writes an unset value as null. */
export function optional<T extends z.ZodType>(schema: T): z.ZodOptional<z.ZodType<z.output<T> | undefined>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export const name = z.string().regex(DNS_LABEL);
export const nodeName = z.string().regex(NODE_NAME);

/** A file or folder beside the stack's Terraform. */
export const asset = z.strictObject({ path: z.string(), sha256: z.string() });

/** Where the engine finds a secret. A new version changes the spec, and so runs the engine. */
export const secret = z.union([
  z.strictObject({ environment: z.string().regex(ENVIRONMENT_VARIABLE), version: z.string() }),
  z.strictObject({ file: z.string(), version: z.string() }),
]);

export const text = z.union([
  z.string(),
  z.strictObject({ parts: z.array(z.union([z.string(), z.strictObject({ base64: z.base64() })])) }),
  z.strictObject({ secret }),
]);
