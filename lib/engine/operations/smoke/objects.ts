import { SMOKE_IMAGE } from "../../../spec/bundle";
import { OWN_PREFIX } from "../../../spec/constants";
import { OFF_VIRTUAL_NODES } from "../../../spec/virtual-nodes";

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

/** A server on every node that answers with the node's name, a Service before them, and a client. All share `name`. */
export function smokeObjects(name: string, clientNode: string): object[] {
  const metadata = { name, namespace: "kube-system", labels: { [SMOKE_LABEL]: name } };
  const servers = { ...metadata.labels, [ROLE_LABEL]: "server" };
  const serve = `echo "$NODE" >/pages/index.html; ${BUSYBOX} httpd -f -p ${SMOKE_PORT} -h /pages`;
  return [
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: servers, ports: [{ port: SMOKE_PORT }] } },
    {
      apiVersion: "apps/v1",
      kind: "DaemonSet",
      metadata,
      spec: {
        selector: { matchLabels: servers },
        template: {
          metadata: { labels: servers },
          spec: { ...podSpec(serve), affinity: OFF_VIRTUAL_NODES },
        },
      },
    },
    {
      apiVersion: "v1",
      kind: "Pod",
      metadata,
      spec: { ...podSpec(`${BUSYBOX} sleep 3600`), nodeName: clientNode },
    },
  ];
}
