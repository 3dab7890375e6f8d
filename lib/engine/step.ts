import type { JoinTickets } from "./cluster/join-tickets";
import type { Kubectl } from "./cluster/kubectl";
import type { Session } from "./session";
import type { PlannedNode, Situation } from "./situation";
import type { Shell } from "./transport/shell";

/** What a step has decided to do in one place. A step adds the plain data that it needs to do it. */
export interface Work {
  /** Why, or what, in the words that `kubeup plan` prints. */
  readonly reason: string;
  /** Whether it evicts the node's pods. */
  readonly drains?: boolean;
  /**
   * What it restarts, or may: units such as `kubelet.service`, and pods by their component's or controller's name. Not
   * what starts for the first time, nor what only reloads.
   */
  readonly restarts?: readonly string[];
  /** Runs after this step's earlier tasks that say so too, and never beside them. */
  readonly inTurn?: boolean;
  /**
   * With `inTurn`, how many such tasks may run together after all.
   * @default 1
   */
  readonly atOnce?: number;
  /** Waits for that task, if the plan has it, though it comes later. It must not itself wait for this one. */
  readonly yieldsTo?: { readonly step: string; readonly node: string };
}

export interface Task {
  readonly step: string;
  /** Absent for work on the cluster as a whole. */
  readonly node?: string;
  readonly work: Work;
}

export interface TaskContext {
  readonly session: Session;
  readonly situation: Situation;
  /** The task's node, or the lead master for work on the cluster as a whole. */
  readonly node: PlannedNode;
  readonly shell: Shell;
  /** On the lead master. */
  readonly kubectl: Kubectl;
  readonly tickets: JoinTickets;
}

interface Description<Planned extends Work> {
  readonly name: string;
  readonly title: string;
  /** Steps that must have ended everywhere. A task always waits for the earlier tasks of its own node. */
  readonly after?: readonly Step[];
  /** Waits for every step before it, as one that takes the API away must. */
  readonly afterAll?: boolean;
  /** Such a step is planned only once the API answers, or when this run founds the cluster. */
  readonly needsApi?: boolean;
  run(work: Planned, context: TaskContext): Promise<void>;
}

export interface Step extends Description<Work> {
  /** Pure. `earlier` holds the tasks of the steps before this one. */
  plan(situation: Situation, earlier: readonly Task[]): Task[];
}

export function nodeStep<Planned extends Work>(
  step: Description<Planned> & { plan(node: PlannedNode, situation: Situation): Planned | undefined },
): Step {
  return {
    ...step,
    plan: (situation) =>
      situation.nodes.flatMap((node) => {
        const work = step.plan(node, situation);
        return work ? [{ step: step.name, node: node.name, work }] : [];
      }),
  };
}

export function clusterStep<Planned extends Work>(
  step: Description<Planned> & {
    plan(situation: Situation, earlier: readonly Task[]): Planned | Planned[] | undefined;
  },
): Step {
  return {
    ...step,
    plan: (situation, earlier): Task[] => {
      const planned = step.plan(situation, earlier) ?? [];
      return (Array.isArray(planned) ? planned : [planned]).map((work) => ({ step: step.name, work }));
    },
  };
}
