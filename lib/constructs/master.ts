import type { Construct } from "constructs";
import { Pool, type PoolProps } from "./pool";

export interface MasterProps extends PoolProps {
  /**
   * Whether ordinary pods may run on the masters.
   * @default false
   */
  readonly schedulable?: boolean;
}

/** The control plane and etcd. One master, or an odd number to survive the loss of a minority. */
export class Master extends Pool {
  constructor(scope: Construct, id: string, props: MasterProps) {
    super(scope, id, props, props.schedulable ? ["master", "minion"] : ["master"]);
  }
}
