import { join } from "node:path";
import { z } from "zod";
import { KubeupError, messageOf } from "../support/errors";
import { readIfPresent } from "../support/files";

export const BUNDLE_INDEX = "bundle.json";

export const PROGRAMS = ["containerd", "runc", "cni-plugins", "kubelet", "kubeadm", "kubectl", "helm"] as const;
export type ProgramName = (typeof PROGRAMS)[number];

export const IMAGE_REGISTRY = "registry.k8s.io";
export const SMOKE_IMAGE = `${IMAGE_REGISTRY}/e2e-test-images/busybox:1.36.1-1`;

const file = { file: z.string().regex(/^\w[\w.-]*$/), sha256: z.string().regex(/^[0-9a-f]{64}$/) };

const bundleSchema = z.strictObject({
  format: z.literal(1),
  kubernetesVersion: z.string(),
  architecture: z.enum(["amd64", "arm64"]),
  /** In upstream's layout: one binary each, but a tar archive for containerd, the CNI plugins and Helm. */
  programs: z.record(z.enum(PROGRAMS), z.strictObject({ version: z.string(), ...file })),
  /** Archives for `ctr images import`. */
  images: z.array(z.strictObject({ name: z.string(), mastersOnly: z.boolean(), ...file })),
  etcdVersion: z.string(),
  corednsVersion: z.string(),
});

/** The index of a folder that holds all that nodes would otherwise download. */
export type Bundle = z.output<typeof bundleSchema>;

export function readBundle(directory: string): Bundle {
  const path = join(directory, BUNDLE_INDEX);
  const text = readIfPresent(path);
  if (text === undefined) throw new KubeupError("input", `${directory} is not a bundle: it has no ${BUNDLE_INDEX}.`);
  try {
    return bundleSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new KubeupError("input", `${path} is damaged. Make the bundle again.\n${cause}`);
  }
}
