import { logicalId } from "../../lib/spec/addresses";
import { type Node, nodesOf } from "../../lib/spec/nodes";
import { checkedSpec } from "../../lib/spec/rules";
import type { Spec } from "../../lib/spec/schema";
import { messageOf } from "../../lib/support/errors";
import { run } from "../../lib/support/process";
import { waitUntilSettled } from "../../lib/support/wait";
import { Project, succeeded } from "../../test/helpers/project";

const CLUSTER = "bench";

export interface Shape {
  readonly name: "1 + 2" | "3 + 3";
  readonly masters: number;
  readonly minions: number;
}

type Work = "kubeadm steps" | "containers by hand" | "kubeup apply" | "cdktf deploy" | "nothing to do";

export type ClusterMeasurement = `${Work}, ${Shape["name"]}` | `nothing to do, ${Shape["name"]}, round trips`;

/** Booted containers of the local provider, with nothing of Kubernetes on them. */
export interface Machines {
  readonly project: Project;
  readonly spec: Spec;
  /** Masters first. */
  readonly nodes: readonly Node[];
  /** A file for `ssh -F`, which knows each node by its name and by its address. */
  readonly sshConfig: string;
  readonly ssh: (node: string, command: string) => Promise<string>;
}

/** Podman, because Docker's daemon would put the containers outside this network namespace. */
function stackSource({ masters, minions }: Shape): string {
  return `const provider = new ProviderSelector(stack, "provider", { name: "local", local: { engine: "podman" } });
    const cluster = new Cluster(stack, "${CLUSTER}", { provider, kubernetesVersion: process.env.KUBERNETES_VERSION });
    new Master(stack, "master", { cluster, count: ${masters} });
    new Minions(stack, "minion", { cluster, count: ${minions} });`;
}

function hostBlock(project: Project, { name, address, ssh }: Node): string {
  return `Host ${name} ${address}
  HostName ${ssh.host}
  Port ${ssh.port}
  User ${ssh.user}
  IdentityFile "${project.path(ssh.identityFile ?? "")}"
  IdentitiesOnly yes
  BatchMode yes
  StrictHostKeyChecking accept-new
  UserKnownHostsFile "${project.path("known_hosts")}"
`;
}

async function createMachines(project: Project): Promise<Machines> {
  // The spec is the last resource before the engine runs.
  succeeded(await project.apply(`-target=terraform_data.${logicalId(CLUSTER, "spec")}`));
  const spec = checkedSpec(project.state().piece(CLUSTER, "spec")?.input, "The spec in the state");
  const nodes = nodesOf(spec);
  project.write("ssh_config", nodes.map((node) => hostBlock(project, node)).join(""));
  const sshConfig = project.path("ssh_config");
  const ssh: Machines["ssh"] = (node, command) => run("ssh", ["-F", sshConfig, node, command]);

  for (const { name } of nodes) {
    await waitUntilSettled(spec.provider.bootSeconds, () =>
      ssh(name, "systemctl is-active multi-user.target").then(
        () => [],
        (error) => [`${name} has not booted: ${messageOf(error)}`],
      ),
    );
  }
  return { project, spec, nodes, sshConfig, ssh };
}

/** Destroys whatever `use` deploys. */
export async function withProject(shape: Shape, use: (project: Project) => Promise<void>): Promise<void> {
  const project = new Project(stackSource(shape));
  try {
    await use(project);
  } finally {
    succeeded(await project.terraform("destroy", "-auto-approve", "-input=false", "-no-color"));
    project.remove();
  }
}

export function withFreshMachines(shape: Shape, use: (machines: Machines) => Promise<void>): Promise<void> {
  return withProject(shape, async (project) => use(await createMachines(project)));
}

/** The finish line of both sides, on the clock of both. */
export async function awaitReady({ ssh, nodes }: Machines): Promise<void> {
  const kubectl = "kubectl --kubeconfig=/etc/kubernetes/admin.conf --namespace=kube-system";
  const names = nodes.map(({ name }) => name);
  await ssh(
    names[0] ?? "",
    `${kubectl} wait --timeout=300s --for=condition=Ready node ${names.join(" ")} && ` +
      `${kubectl} rollout status --timeout=300s deployment/coredns`,
  );
}
