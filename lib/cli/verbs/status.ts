import type { Command } from "commander";
import { type ClusterStatus, clusterStatus } from "../../engine/status";
import { EXIT_CODES } from "../../support/errors";
import { table } from "../../support/words";
import { clusterVerb, onCluster, type VerbOptions } from "../cluster-verb";
import { describeDetection } from "../output/detection";
import { printResult } from "../output/output";

function describe(
  { name, provider, apiEndpoint, nodes, detected, problems }: ClusterStatus,
  verbose?: boolean,
): string {
  const rows = nodes.map((node) => [
    node.name,
    `${node.status}${node.reachable ? "" : ",Unreachable"}${node.etcdHealthy === false ? ",EtcdDown" : ""}`,
    node.roles.join(","),
    node.version ?? "<none>",
    node.address,
    node.externalAddress ?? "<none>",
  ]);
  const heading = ["NAME", "STATUS", "ROLES", "VERSION", "INTERNAL-IP", "EXTERNAL-IP"];
  const detection = detected ? ["", describeDetection(detected, verbose)] : [];
  return [
    `Cluster ${name} on ${provider}, at ${apiEndpoint}`,
    table([heading, ...rows]),
    ...detection,
    ...problems,
  ].join("\n");
}

export function addStatus(program: Command): void {
  clusterVerb(
    program,
    "status",
    "show the nodes; fails unless all can be reached and are Ready, and etcd is healthy",
  ).action(async (options: VerbOptions) => {
    const status = await onCluster(options, { verb: "status", impatient: true }, clusterStatus);
    printResult(options, status, describe(status, options.verbose));
    if (status.problems.length > 0) process.exitCode = EXIT_CODES.unreachable;
    else if (status.nodes.some((node) => node.status !== "Ready" || node.etcdHealthy === false))
      process.exitCode = EXIT_CODES.failed;
  });
}
