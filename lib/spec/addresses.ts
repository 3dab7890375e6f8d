/**
 * The Terraform name of one piece of a cluster. It is public API: a changed name replaces the resource.
 * Cluster and pool names hold no underscore, so no two pieces can collide.
 */
export function logicalId(cluster: string, piece: string): string {
  return `kubeup_${cluster}_${piece}`;
}

/** The cluster that a Terraform name belongs to, if it is that cluster's `piece`. */
export function clusterOf(id: string, piece: string): string | undefined {
  const cluster = id.split("_")[1];
  return cluster !== undefined && id === logicalId(cluster, piece) ? cluster : undefined;
}
