import { z } from "zod";

// What the engine writes under /etc/kubeup. Later versions must keep reading these.

/** Written before anything else is changed: whose machine this is. */
export const claimSchema = z.object({
  cluster: z.string(),
  uid: z.string(),
  podCidr: z.string().optional(),
  /** Its containerd is its owner's, and stays when the machine is given back. */
  keepsRuntime: z.boolean().optional(),
});

/** Written once kubeadm has finished on the node: what the cluster was founded with. */
export const membershipSchema = z.object({
  /** etcd and the certificates know a master by it. */
  address: z.string().optional(),
  /** On a master, that of its control plane; else, where there is one, that of its etcd member. */
  kubernetesVersion: z.string(),
  settings: z.record(z.string(), z.string().optional()),
  hasExternalEtcd: z.boolean().optional(),
  /** The image tags, where they are not kubeadm's own. */
  imageTags: z.object({ etcd: z.string().optional(), coredns: z.string().optional() }),
});

export type Claim = z.output<typeof claimSchema>;
export type Membership = z.output<typeof membershipSchema>;
