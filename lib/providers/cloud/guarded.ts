import type { Construct } from "constructs";
import { MockProvider } from "../mock/provider";
import type { ClusterRequest, Infrastructure } from "../provider";

/**
 * Builds the infrastructure, unless its settings have problems. Then they are reported at synth, and stand-in machines
 * let the rest of the definition be checked. `build` is the place to load what needs the cloud's package.
 */
export function buildIfSound(
  scope: Construct,
  cluster: ClusterRequest,
  problems: string[],
  build: () => Infrastructure,
): Infrastructure {
  if (problems.length === 0) return build();
  scope.node.addValidation({ validate: () => problems });
  return new MockProvider().createInfrastructure(scope, cluster);
}
