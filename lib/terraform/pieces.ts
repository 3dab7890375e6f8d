import {
  type ITerraformDependable,
  ref,
  TerraformDataSource,
  TerraformLocal,
  TerraformResource,
  TerraformStack,
  Token,
} from "cdktf";
import type { Construct } from "constructs";
import { logicalId } from "../spec/addresses";
import { HOOK_PROGRAM, type HookCall, provisioner } from "./hooks";

export interface DataResourceConfig {
  /** Called at synth, when every pool is known. */
  readonly input?: () => unknown;
  /** Keeps the input that the resource was created with. */
  readonly freezeInput?: boolean;
  /** Terraform walks the whole of it again for each instance, so for many of them keep its values flat. */
  readonly forEach?: string;
  readonly replaceOn?: string;
  readonly dependsOn?: ITerraformDependable[];
  /** Never both: a failed create taints the resource, and Terraform skips a tainted resource's destroy step. */
  readonly hook?: { readonly onCreate: HookCall } | { readonly onDestroy: HookCall };
}

/** A `terraform_data`. Expressions in its config are Terraform's, without `${}`. */
export class DataResource extends TerraformResource {
  /** How expressions refer to it. */
  readonly address: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly config: DataResourceConfig,
  ) {
    super(scope, id, {
      terraformResourceType: "terraform_data",
      dependsOn: config.dependsOn,
      lifecycle: config.freezeInput ? { ignoreChanges: ["input"] } : undefined,
    });
    this.overrideLogicalId(id);
    this.address = `terraform_data.${id}`;
    if (config.forEach) this.addOverride("for_each", `\${${config.forEach}}`);
    const { hook } = config;
    if (hook) {
      const block = "onCreate" in hook ? provisioner(hook.onCreate) : provisioner(hook.onDestroy, "destroy");
      this.addOverride("provisioner", [block]);
    }
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    const { input, replaceOn } = this.config;
    return { input: input?.(), triggers_replace: replaceOn && `\${${replaceOn}}` };
  }
}

/** A `data "external"` that runs a hook. */
export class HookQuery extends TerraformDataSource {
  /** An expression for the value that the hook returned. */
  readonly answer: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly call: () => HookCall,
    dependsOn?: ITerraformDependable[],
  ) {
    super(scope, id, { terraformResourceType: "external", dependsOn });
    this.overrideLogicalId(id);
    this.answer = `jsondecode(data.external.${id}.result.answer)`;
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    const { hook, input } = this.call();
    return { program: [...HOOK_PROGRAM, hook], query: { input: `\${jsonencode(${input})}` } };
  }
}

/** Adds a named Terraform value and returns the expression for it. `produce` is called at synth. */
export function addLocal(scope: Construct, cluster: string, piece: string, produce: () => unknown): string {
  const id = logicalId(cluster, piece);
  new TerraformLocal(scope, `local_${id}`, { creationStack: [], resolve: produce }).overrideLogicalId(id);
  return `local.${id}`;
}

export function stringToken(scope: Construct, expression: string): string {
  return Token.asString(ref(expression, TerraformStack.of(scope)));
}

export function numberToken(scope: Construct, expression: string): number {
  return Token.asNumber(ref(expression, TerraformStack.of(scope)));
}
