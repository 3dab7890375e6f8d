import { DataAwsAmi } from "@cdktf/provider-aws/lib/data-aws-ami";
import { Construct } from "constructs";
import type { Architecture } from "../cloud/options";
import type { Context } from "./context";

/** Looks the default image up, once for each architecture that needs it. */
export class Images extends Construct {
  private readonly found = new Map<Architecture, string>();

  constructor(
    scope: Construct,
    private readonly context: Context,
  ) {
    super(scope, "images");
  }

  /** Token. */
  newestUbuntu(architecture: Architecture): string {
    const id =
      this.found.get(architecture) ??
      this.context.add(this, DataAwsAmi, `ubuntu-${architecture}`, {
        mostRecent: true,
        owners: [this.context.partition.canonical],
        filter: [{ name: "name", values: [`ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-${architecture}-server-*`] }],
      }).id;
    this.found.set(architecture, id);
    return id;
  }
}
