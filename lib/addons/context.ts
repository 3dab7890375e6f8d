import type { Cluster } from "../constructs/cluster";
import type { CloudFacts } from "../providers/cloud/facts";
import type { AddonOptions } from "./options";

/** All that an add-on is made from. */
export interface AddonContext {
  readonly cluster: Cluster;
  readonly cloud?: CloudFacts;
  readonly options: AddonOptions;
}
