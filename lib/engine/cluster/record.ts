import type { Spec } from "../../spec/schema";
import { sha256 } from "../../support/digest";
import type { Kubectl } from "./kubectl";

/** The config map in kube-system that says what the engine has finished in the cluster. */
export const RECORD_NAME = "kubeup";

/** The digest of the input with which each piece of work last succeeded. */
export type ClusterRecord = Readonly<Partial<Record<"kube-proxy" | "dns" | "smoke", string>>>;

export function writeRecord(kubectl: Kubectl, key: keyof ClusterRecord, digest: string): Promise<void> {
  const record = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: RECORD_NAME }, data: { [key]: digest } };
  return kubectl.apply([record], `kubeup-${key}`);
}

export function specDigest(spec: Spec): string {
  return sha256(JSON.stringify(spec));
}

/** Comes before a change, or a run that then fails would be forgotten by the next, which has nothing left to change. */
export function withdrawVerification(kubectl: Kubectl): Promise<void> {
  return writeRecord(kubectl, "smoke", "");
}

/** Whether the smoke test last passed with this spec. */
export function isVerified(spec: Spec, record: ClusterRecord | undefined): boolean {
  return record?.smoke === specDigest(spec);
}
