import { z } from "zod";
import { optional } from "../fields";
import { ACCESS_MODES, NFS_PATH, NFS_SERVER, RECLAIM_POLICIES } from "../volumes";

const count = z.int().positive();

export const volume = z
  .strictObject({
    sizeGiB: count,
    storageClass: z.string(),
    reclaimPolicy: z.enum(RECLAIM_POLICIES),
    accessModes: z.array(z.enum(ACCESS_MODES)).min(1),
    gluster: optional(
      z.strictObject({
        replicaCount: count,
        distributionCount: count,
        allowAddresses: z.array(z.union([z.ipv4(), z.cidrv4()])),
      }),
    ),
    nfs: optional(
      z.strictObject({
        server: z.string().regex(NFS_SERVER),
        path: z.string().regex(NFS_PATH),
        readOnly: z.boolean(),
        mountOptions: z.array(z.string()),
      }),
    ),
  })
  .refine((given) => !given.gluster !== !given.nfs, "needs gluster or nfs");

export type VolumeSpec = z.output<typeof volume>;
