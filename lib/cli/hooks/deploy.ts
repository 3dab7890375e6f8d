import { checkedSpec } from "../../spec/rules";
import { counted } from "../../support/words";
import type { Target } from "../locate";

interface DeployInput {
  readonly spec: unknown;
  readonly hostKeys: Target["hostKeys"];
}

async function deploy(operation: "foundCluster" | "applyCluster", verb: string, input: DeployInput): Promise<void> {
  const spec = checkedSpec(input.spec, "What Terraform resolved");
  if (spec.provider.machines === "simulated") {
    console.log(`${verb} ${spec.name} on ${counted(Object.keys(spec.machines).length, "simulated machine")}.`);
    return;
  }
  await (await import("../operations.js"))[operation]({ spec, hostKeys: input.hostKeys });
}

export function found(input: DeployInput): Promise<void> {
  return deploy("foundCluster", "Founded", input);
}

export function apply(input: DeployInput): Promise<void> {
  return deploy("applyCluster", "Applied", input);
}
