import type { Construct } from "constructs";
import { Pool, type PoolProps } from "./pool";

// An interface, so that minions can gain props of their own.
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface MinionsProps extends PoolProps {}

/** One pool of workers. */
export class Minions extends Pool {
  constructor(scope: Construct, id: string, props: MinionsProps) {
    super(scope, id, props, ["minion"]);
  }
}
