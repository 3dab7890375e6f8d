import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { lastLines } from "../../../lib/support/errors";
import { attempt, outcomeOf, start } from "../../../lib/support/process";
import { waitUntilSettled } from "../../../lib/support/wait";
import { apiServerPrograms } from "./programs";

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** etcd and kube-apiserver on loopback, with no controller and no node. Their files go in `folder`. */
export async function startApiServer(folder: string) {
  const programs = await apiServerPrograms();
  const [etcdPort, peerPort, port] = await freePorts(3);
  const etcd = `http://127.0.0.1:${etcdPort}`;
  const token = randomUUID();
  const write = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }));
  const kubeconfig = write(
    "kubeconfig",
    JSON.stringify({
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      users: [{ name: "test", user: { token } }],
      clusters: [
        { name: "test", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": "apiserver.crt" } },
      ],
    }),
  );

  const children = [
    start(join(programs, "etcd"), [
      `--data-dir=${join(folder, "etcd")}`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
    ]),
    start(join(programs, "kube-apiserver"), [
      `--etcd-servers=${etcd}`,
      `--cert-dir=${folder}`,
      `--secure-port=${port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.96.0.0/12",
      "--service-account-issuer=https://kubernetes.default.svc",
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      `--token-auth-file=${write("tokens.csv", `${token},admin,admin,system:masters\n`)}`,
      "--authorization-mode=RBAC",
      "--allow-privileged",
    ]),
  ];
  const outcomes = children.map((child) => outcomeOf(child));
  const stop = () => {
    children.forEach((child) => child.kill("SIGKILL"));
    return Promise.all(outcomes);
  };
  const kubectl = (args: string[], input?: string) =>
    attempt(join(programs, "kubectl"), [`--kubeconfig=${kubeconfig}`, `--cache-dir=${folder}`, ...args], { input });

  try {
    await waitUntilSettled(120, async () => {
      if (children.some((child) => child.exitCode !== null)) throw new Error("etcd or the API server has ended.");
      const { code, stderr } = await kubectl(["get", "--raw=/readyz"]);
      return code === 0 ? [] : [stderr];
    });
  } catch (cause) {
    throw new Error((await stop()).map(({ stderr }) => lastLines(stderr)).join("\n"), { cause });
  }
  return { kubeconfig, kubectl, stop };
}
