import type { App, TerraformStack } from "cdktf";
import { AwsStack } from "../../stacks/aws";
import { GceStack } from "../../stacks/gce";
import { HostsStack } from "../../stacks/hosts";
import { LocalStack } from "../../stacks/local";
import { MockStack } from "../../stacks/mock";
import { VagrantStack } from "../../stacks/vagrant";

/** By the name under which each is deployed. */
export const EXAMPLE_STACKS: Readonly<Record<string, new (scope: App, id: string) => TerraformStack>> = {
  aws: AwsStack,
  gce: GceStack,
  hosts: HostsStack,
  local: LocalStack,
  mock: MockStack,
  vagrant: VagrantStack,
};
