import { SMOKE_IMAGE } from "../../../spec/bundle";
import { OWN_PREFIX } from "../../../spec/constants";
import { OFF_VIRTUAL_NODES } from "../../../spec/virtual-nodes";
import type { KubeObject } from "../../cluster/objects";

/** On everything that a smoke test makes, with the test's name as its value. */
export const SMOKE_LABEL = `${OWN_PREFIX}smoke`;
export const SMOKE_PORT = 8080;
export const BUSYBOX = "/bin/busybox";

const ROLE_LABEL = `${OWN_PREFIX}smoke-role`;

function podSpec(command: string): object {
  return {
    tolerations: [{ operator: "Exists" }],
    terminationGracePeriodSeconds: 0,
    automountServiceAccountToken: false,
    securityContext: { runAsNonRoot: true, runAsUser: 65534, seccompProfile: { type: "RuntimeDefault" } },
    volumes: [{ name: "pages", emptyDir: {} }],
    containers: [
      {
        name: "busybox",
        image: SMOKE_IMAGE,
        env: [{ name: "NODE", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
        volumeMounts: [{ name: "pages", mountPath: "/pages" }],
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
        // A first process that ignores SIGTERM would hold up its machine's shutdown.
        command: [BUSYBOX, "sh", "-c", `trap exit TERM; ${command} & wait`],
      },
    ],
  };
}

export function isClient({ metadata }: KubeObject): boolean {
  return metadata.labels?.[ROLE_LABEL] === "client";
}

/**
 * A server on every node that answers with the node's name, a Service before them, and a client. That is a DaemonSet's
 * too, so that it stands in no drain's way if a run that stops leaves it behind.
 */
export function smokeObjects(name: string, clientNode: string): object[] {
  const metadata = { name, namespace: "kube-system", labels: { [SMOKE_LABEL]: name } };
  const labelsOf = (role: string): object => ({ ...metadata.labels, [ROLE_LABEL]: role });
  const daemonSet = (role: string, command: string, affinity: object): object => ({
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { ...metadata, name: `${name}-${role}` },
    spec: {
      selector: { matchLabels: labelsOf(role) },
      template: { metadata: { labels: labelsOf(role) }, spec: { ...podSpec(command), affinity } },
    },
  });
  const serve = `echo "$NODE" >/pages/index.html; ${BUSYBOX} httpd -f -p ${SMOKE_PORT} -h /pages`;
  const nodeSelectorTerms = [{ matchFields: [{ key: "metadata.name", operator: "In", values: [clientNode] }] }];
  return [
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: labelsOf("server"), ports: [{ port: SMOKE_PORT }] },
    },
    daemonSet("server", serve, OFF_VIRTUAL_NODES),
    daemonSet("client", `${BUSYBOX} sleep 3600`, {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    }),
  ];
}
