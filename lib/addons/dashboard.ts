import type { Construct } from "constructs";
import { ChartAddon, type ChartAddonProps } from "./chart-addon";
import { SYSTEM_NAMESPACE } from "./objects";

/** Headlamp. Each user signs in with a token, and may do what that token may. */
export class Dashboard extends ChartAddon {
  constructor(scope: Construct, id: string, props: ChartAddonProps) {
    super(scope, id, props, {
      name: "headlamp",
      component: "headlamp",
      repository: "https://kubernetes-sigs.github.io/headlamp",
      namespace: SYSTEM_NAMESPACE,
      // The chart would make its service account an administrator.
      values: { clusterRoleBinding: { create: false } },
    });
  }
}
