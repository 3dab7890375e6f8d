import type { AwsOptions } from "cdktf-kubeup";
import { type Definition, stackWith, synth } from "../../helpers/stacks";

export const ADMINS = "203.0.113.0/24";

export const VPC = { id: "vpc-1", subnets: { "eu-west-1a": "subnet-a", "eu-west-1b": "subnet-b" } };

/** Cluster "prod" in eu-west-1, but for what is given. */
export function definitionOf(options: Partial<AwsOptions> = {}, definition: Definition = {}): Definition {
  return {
    ...definition,
    provider: { name: "aws", aws: { region: "eu-west-1", ...options } },
    network: { adminCidrs: [ADMINS], ...definition.network },
  };
}

export const onAws = (options?: Partial<AwsOptions>, definition?: Definition) =>
  stackWith(definitionOf(options, definition));

export const documentOf = (options?: Partial<AwsOptions>, definition?: Definition) => synth(onAws(options, definition));
