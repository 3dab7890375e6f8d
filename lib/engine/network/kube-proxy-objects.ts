import { parseAllDocuments } from "yaml";
import { OFF_VIRTUAL_NODES } from "../../spec/virtual-nodes";
import type { KubeObject } from "../cluster/objects";
import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";

/** kubeadm requests none, and then a busy node gives kube-proxy no time to write its rules. */
const RESOURCES = { requests: { cpu: "100m" } };

interface Container {
  readonly command: readonly string[];
  readonly volumeMounts: readonly object[];
}

export interface DaemonSet extends KubeObject {
  readonly metadata: KubeObject["metadata"] & { readonly generation?: number };
  readonly spec: {
    readonly template: {
      readonly metadata: object;
      readonly spec: { readonly containers: readonly Container[]; readonly volumes: readonly object[] };
    };
  };
  readonly status?: Readonly<
    Partial<
      Record<"observedGeneration" | "desiredNumberScheduled" | "updatedNumberScheduled" | "numberAvailable", number>
    >
  >;
}

export interface KubeProxyObjects {
  readonly daemonSet: DaemonSet;
  /** Its configuration, service account and permissions. */
  readonly others: readonly (KubeObject & { readonly data?: Readonly<Record<string, string>> })[];
}

/** `kubeadm join` reads kube-proxy's configuration as the node, and tries again for a while if it may not. */
function withNodesAsReaders(object: KubeObject & { readonly subjects?: readonly object[] }): typeof object {
  if (object.kind !== "RoleBinding") return object;
  return { ...object, subjects: [...(object.subjects ?? []), { kind: "Group", name: "system:nodes" }] };
}

/** @param manifest as kubeadm prints it */
export function kubeProxyObjects(manifest: string, hasVirtualNodes: boolean): KubeProxyObjects {
  // From 1.37 kubeadm reports on its patches in between.
  const objects = parseAllDocuments(manifest.replace(/^\[[\w/-]+\] .*$/gm, "")).flatMap(
    (document) => (document.toJS() as KubeObject | null) ?? [],
  );
  const plain = objects.find(({ kind }) => kind === "DaemonSet") as DaemonSet;
  const { template } = plain.spec;
  const pod = {
    ...template.spec,
    ...(hasVirtualNodes && { affinity: OFF_VIRTUAL_NODES }),
    containers: template.spec.containers.map((container) => ({ ...container, resources: RESOURCES })),
  };
  return {
    daemonSet: { ...plain, spec: { ...plain.spec, template: { ...template, spec: pod } } },
    others: objects.filter((object) => object !== plain).map(withNodesAsReaders),
  };
}

export const printKubeProxy = script(__dirname, "kube-proxy-objects", {}, TEXT);
