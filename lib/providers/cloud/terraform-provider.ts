import { Aspects, TerraformStack } from "cdktf";
import type { Construct } from "constructs";

/**
 * Has `create` add a default configuration of a Terraform provider, if the stack has none. It waits until synth,
 * because the user's own may be declared after the cluster, and Terraform refuses two.
 * @param type such as `aws`
 */
export function ensureDefaultProvider(scope: Construct, type: string, create: (stack: TerraformStack) => void): void {
  const stack = TerraformStack.of(scope);
  Aspects.of(stack).add({
    visit: (visited) => {
      if (visited !== stack) return;
      if (!stack.allProviders().some((found) => found.terraformResourceType === type && !found.alias)) create(stack);
    },
  });
}
