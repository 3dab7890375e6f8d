import { DefaultSecurityGroup } from "@cdktf/provider-aws/lib/default-security-group";
import { Eip } from "@cdktf/provider-aws/lib/eip";
import { InternetGateway } from "@cdktf/provider-aws/lib/internet-gateway";
import { NatGateway } from "@cdktf/provider-aws/lib/nat-gateway";
import { Route, type RouteConfig } from "@cdktf/provider-aws/lib/route";
import { RouteTable } from "@cdktf/provider-aws/lib/route-table";
import { RouteTableAssociation } from "@cdktf/provider-aws/lib/route-table-association";
import { Subnet } from "@cdktf/provider-aws/lib/subnet";
import { Vpc } from "@cdktf/provider-aws/lib/vpc";
import type { ITerraformDependable } from "cdktf";
import { Construct } from "constructs";
import type { Context } from "./context";
import { letterOf } from "./regions";
import { subnetRange, type Tier } from "./subnets";

export const ANYWHERE = "0.0.0.0/0";

/** A cluster's VPC, new or existing. Subnets and route tables are by zone. */
export class AwsNetwork extends Construct {
  readonly vpcId: string;
  readonly nodeSubnetIds: Record<string, string> = {};
  /** Empty in an existing VPC with private subnets alone. */
  readonly publicSubnetIds: Record<string, string> = {};
  /** Absent in an existing VPC, as are the subnets and route tables. */
  readonly vpc?: Vpc;
  readonly publicSubnets: Record<string, Subnet> = {};
  readonly privateSubnets: Record<string, Subnet> = {};
  readonly publicRouteTable?: RouteTable;
  readonly privateRouteTables: Record<string, RouteTable> = {};
  /** What must stand for a machine to reach the internet. */
  readonly routes: ITerraformDependable[] = [];

  /** @internal */
  constructor(
    scope: Construct,
    private readonly context: Context,
  ) {
    super(scope, "network");
    const { vpc, zones, privateNodes } = context.settings;
    if (vpc) {
      const inZones = (subnets: Record<string, string> = {}): Record<string, string> =>
        Object.fromEntries(Object.entries(subnets).filter(([zone]) => zones.includes(zone)));
      this.vpcId = vpc.id;
      this.nodeSubnetIds = inZones(vpc.subnets);
      this.publicSubnetIds = inZones(privateNodes ? vpc.publicSubnets : vpc.subnets);
      return;
    }

    this.vpc = context.add(this, Vpc, "vpc", {
      cidrBlock: context.cluster.nodeCidr,
      enableDnsHostnames: true,
      tags: context.tags("vpc"),
    });
    const vpcId = (this.vpcId = this.vpc.id);
    // Taking it over removes its rules.
    context.add(this, DefaultSecurityGroup, "default", { vpcId, tags: context.tags("default") });
    const gateway = context.add(this, InternetGateway, "gateway", { vpcId, tags: context.tags("gateway") });
    this.publicRouteTable = this.addRouteTable("public", { gatewayId: gateway.id });

    for (const zone of zones) {
      const open = (this.publicSubnets[zone] = this.addSubnet("public", zone, this.publicRouteTable));
      this.publicSubnetIds[zone] = open.id;
      this.nodeSubnetIds[zone] = (privateNodes ? this.addPrivateSubnet(zone, open, gateway) : open).id;
    }
  }

  /** Each zone has its own NAT gateway, so that the loss of one cuts no other off. */
  private addPrivateSubnet(zone: string, open: Subnet, gateway: InternetGateway): Subnet {
    const piece = `nat-${letterOf(zone)}`;
    const tags = this.context.tags(piece);
    const address = this.context.add(this, Eip, piece, { domain: "vpc", tags, dependsOn: [gateway] });
    const nat = this.context.add(this, NatGateway, piece, { allocationId: address.id, subnetId: open.id, tags });
    const table = this.addRouteTable(`private-${letterOf(zone)}`, { natGatewayId: nat.id });
    this.privateRouteTables[zone] = table;
    return (this.privateSubnets[zone] = this.addSubnet("private", zone, table));
  }

  /** The route stands apart from its table, so that the user can add others. */
  private addRouteTable(piece: string, target: Pick<RouteConfig, "gatewayId" | "natGatewayId">): RouteTable {
    const table = this.context.add(this, RouteTable, piece, { vpcId: this.vpcId, tags: this.context.tags(piece) });
    const route = { routeTableId: table.id, destinationCidrBlock: ANYWHERE, ...target };
    this.routes.push(this.context.add(this, Route, piece, route));
    return table;
  }

  private addSubnet(tier: Tier, zone: string, table: RouteTable): Subnet {
    const { context } = this;
    const piece = `${tier}-${letterOf(zone)}`;
    const role = tier === "public" ? "elb" : "internal-elb";
    const subnet = context.add(this, Subnet, piece, {
      vpcId: this.vpcId,
      availabilityZone: zone,
      cidrBlock: subnetRange(context.cluster.nodeCidr ?? "", tier, zone),
      tags: context.tags(piece, { [context.clusterTag]: "owned", [`kubernetes.io/role/${role}`]: "1" }),
    });
    this.routes.push(context.add(this, RouteTableAssociation, piece, { subnetId: subnet.id, routeTableId: table.id }));
    return subnet;
  }
}
