import { z } from "zod";
import { optional } from "../fields";
import { parseImage } from "../images";
import { BUILD_VERSION, SHA256, VERSIONED } from "../software";
import { server } from "./server";

export const software = z.strictObject({
  mirror: optional(server),
  bundle: optional(z.string().min(1)),
  versions: optional(z.partialRecord(z.enum(VERSIONED), z.string().regex(BUILD_VERSION))),
  /** By a file's upstream URL, without the scheme. */
  checksums: optional(z.record(z.string(), z.string().regex(SHA256))),
  images: optional(z.array(z.string().refine(parseImage, "is not an image's name"))),
  installPackages: optional(z.boolean()),
  disconnected: optional(z.boolean()),
});
