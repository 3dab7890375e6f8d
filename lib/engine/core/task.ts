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
  /** Does not wait for the steps that its step names. */
  readonly isEarly?: boolean;
  /** Later tasks in its queue go on beside it, unless their step waits for its own. */
  readonly isAside?: boolean;
  /** Waits for that task, if the plan has it, though it comes later. It must not itself wait for this one. */
  readonly yieldsTo?: { readonly step: string; readonly node: string };
}

export interface Task {
  readonly step: string;
  /** Absent for work on the cluster as a whole. */
  readonly node?: string;
  readonly work: Work;
}

/** What the scheduler and the journal know of a step. */
export interface StepHeading {
  readonly name: string;
  readonly title: string;
  /** Steps that must have ended everywhere. A task always waits for the earlier tasks of its own node. */
  readonly after?: readonly StepHeading[];
  /** Its tasks wait for every step before it, as one that takes the API away must. */
  readonly afterAll?: boolean;
}
