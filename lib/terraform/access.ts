import type { ITerraformDependable } from "cdktf";
import { Construct } from "constructs";
import { logicalId } from "../spec/addresses";
import { DataResource, HookQuery, stringToken } from "./pieces";

export interface AccessRequest {
  readonly cluster: string;
  /** An expression. */
  readonly uid: string;
  readonly found: ITerraformDependable;
  readonly apply: ITerraformDependable;
}

/**
 * What a Terraform provider needs to reach the cluster. A provider refreshes its resources when Terraform plans, so these
 * values must be known then even if machines change. Hence the query waits only for `found`, which never changes, and
 * the resource that hands on its answer waits for `apply`.
 */
export class Access extends Construct {
  /** Token. */
  readonly apiEndpoint: string;
  /** Token. */
  readonly caCertificate: string;

  constructor(scope: Construct, { cluster, uid, found, apply }: AccessRequest) {
    super(scope, "access");
    const id = logicalId(cluster, "access");
    const input = `{cluster = "${cluster}", uid = ${uid}}`;
    const query = new HookQuery(new Construct(this, "query"), id, () => ({ hook: "access", input }), [found]);
    const { address } = new DataResource(this, id, { input: (): string => `\${${query.answer}}`, dependsOn: [apply] });
    this.apiEndpoint = stringToken(this, `${address}.input.apiEndpoint`);
    this.caCertificate = stringToken(this, `${address}.input.caCertificate`);
  }
}
