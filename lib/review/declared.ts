import { clusterOf, logicalId } from "../spec/addresses";
import type { Outline } from "../spec/outline";
import type { Spec } from "../spec/schema";
import { readStackDocument, type StackDocument } from "../support/synth-output";

/** A cluster as a synthesized stack declares it. Any value in it may be a Terraform expression. */
export interface DeclaredCluster {
  readonly spec: Spec;
  readonly outline: Outline;
  readonly document: StackDocument;
  /** The stack's folder, which holds the assets. */
  readonly directory: string;
}

export function declaredClusters(directory: string): DeclaredCluster[] {
  return clustersIn(readStackDocument(directory) ?? {}, directory);
}

export function clustersIn(document: StackDocument, directory: string): DeclaredCluster[] {
  return Object.entries(document.resource?.terraform_data ?? {}).flatMap(([id, { input }]) => {
    const name = clusterOf(id, "spec");
    const outline = name && (document.locals?.[logicalId(name, "outline")] as Outline | undefined);
    return outline ? [{ spec: input as Spec, outline, document, directory }] : [];
  });
}

/** What the containers or VMs on the operator's computer are made with. */
export function driverSettings({ spec, document }: DeclaredCluster): Record<string, unknown> | undefined {
  const input = document.resource?.terraform_data?.[logicalId(spec.name, "network")]?.input;
  return (input as { settings?: Record<string, unknown> } | undefined)?.settings;
}
