import type { App, TerraformStack } from "cdktf";
import { AwsStack } from "../../stacks/aws";
import { GceStack } from "../../stacks/gce";
import { HostsStack } from "../../stacks/hosts";
import { LocalStack } from "../../stacks/local";
import { MockStack } from "../../stacks/mock";
import { RackStack } from "../../stacks/team/rack-provider";
import { TwoClustersStack } from "../../stacks/team/two-clusters";
import { VagrantStack } from "../../stacks/vagrant";

export const EXAMPLE_STACKS: Readonly<Record<string, new (scope: App, id: string) => TerraformStack>> = {
  aws: AwsStack,
  gce: GceStack,
  hosts: HostsStack,
  local: LocalStack,
  mock: MockStack,
  rack: RackStack,
  "two-clusters": TwoClustersStack,
  vagrant: VagrantStack,
};
