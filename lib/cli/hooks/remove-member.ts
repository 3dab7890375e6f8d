import { isDeepStrictEqual } from "node:util";
import type { ClusterIdentity } from "../../drivers/driver";
import { KubeupError } from "../../support/errors";
import { pullState, type State } from "../state";
import { readStack } from "../synthesized";
import { deployedTarget } from "./deployed-target";
import { storageProblems } from "./storage";
import { isMarkedBy } from "./teardown";
import { terraformRun } from "./terraform-run";

interface Member extends ClusterIdentity {
  readonly node: string;
}

/** A member that the code still has, unchanged, can only be going with its cluster. */
function isStillDeclared({ cluster, node }: Member, state: State): boolean {
  const declared = readStack(process.cwd()).outlines.find(({ name }) => name === cluster)?.machines[node];
  return declared !== undefined && isDeepStrictEqual(declared, state.piece(cluster, "member", node)?.replaceOn);
}

async function isTeardown(member: Member, state: State): Promise<boolean> {
  const run = await terraformRun();
  if (isMarkedBy(run, member)) return true;
  // A destroy that failed has used up the resource that makes the mark.
  return !state.piece(member.cluster, "teardown") && (run.isDestroy || isStillDeclared(member, state));
}

/** Terraform updates the spec only after the members that leave have gone, so the state's still has this node. */
export async function removeMember(member: Member): Promise<void> {
  const { cluster, node } = member;
  const state = await pullState({ mustExist: true });
  const machines = state.spec(cluster)?.provider.machines;
  const withCluster = await isTeardown(member, state);
  console.log(withCluster ? `${node} goes with its cluster.` : `${node} leaves the cluster.`);
  if (machines === "simulated" || (withCluster && machines !== "existing")) return;

  const stack = readStack(process.cwd());
  // A saved plan may be applied long after the gate has looked.
  const wanted = withCluster ? undefined : stack.outlines.find(({ name }) => name === cluster);
  const problems = wanted ? await storageProblems(wanted, state, node) : [];
  if (problems.length > 0) throw new KubeupError("refused", problems.join("\n"));

  const { spec, hostKeys } = await deployedTarget(cluster, state, stack);
  // Whoever raises the limit after a drain has run out means it for this deploy.
  const upgrade = cluster in stack.drainSeconds ? { drainTimeoutSeconds: stack.drainSeconds[cluster] } : spec.upgrade;
  const target = { spec: { ...spec, upgrade }, hostKeys };
  const { leaveCluster, resetMachine } = await import("./leave.js");
  if (withCluster) await resetMachine(target, node);
  else await leaveCluster(target, node, stack.logins[cluster]?.[node] !== undefined);
}
