import { IPv4 } from "ipaddr.js";
import { type Node, nodesOf } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import type { PlannedNode, Situation } from "../situation";
import { scriptText } from "../transport/script";
import { type ManagedFile, unitFile } from "./managed-file";

export const APPROVER = "kubeup-certificate-approver.service";

const SCRIPT = "/usr/local/sbin/kubeup-certificate-approver";
const NODE_NAMES = "/etc/kubeup/node-names";

/** The names that a cloud's controller adds to a Node. */
function cloudNames({ providerId = "", address, externalAddress }: Node): string[] {
  const [, project, zone, instance] = /^gce:\/\/(.+)\/(.+)\/(.+)$/.exec(providerId) ?? [];
  if (project) {
    // A project of a domain, example.com:shop, is shop.example.com there.
    const domain = `c.${project.split(":").reverse().join(".")}.internal`;
    return [`${instance}.${domain}`, `${instance}.${zone}.${domain}`];
  }
  const [, region, id] = /^aws:\/\/\/([a-z-]+-\d+)[^/]*\/(.+)$/.exec(providerId) ?? [];
  if (!region) return [];
  const dashed = (text: string): string => text.replaceAll(".", "-");
  const [inside, outside] = region === "us-east-1" ? ["ec2", "compute-1"] : [`${region}.compute`, `${region}.compute`];
  const amazon = region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  return [
    ...[`ip-${dashed(address)}`, id].map((host) => `${host}.${inside}.internal`),
    ...(externalAddress ? [`ec2-${dashed(externalAddress)}.${outside}.${amazon}`] : []),
  ];
}

/** From the spec and not the Node, whose addresses its kubelet can write. */
export function trueNames(node: Node): string[] {
  return [node.name, node.address, node.externalAddress ?? [], cloudNames(node)].flat();
}

/** As it stands among a certificate's alternative names, in the hexadecimal that openssl prints. */
function encoded(name: string): string {
  const [tag, bytes] = IPv4.isValidFourPartDecimal(name)
    ? [0x87, IPv4.parse(name).octets]
    : [0x82, [...Buffer.from(name)]];
  const length = bytes.length < 128 ? [bytes.length] : [0x81, bytes.length];
  return Buffer.from([tag, ...length, ...bytes])
    .toString("hex")
    .toUpperCase();
}

export function nodeNamesText(spec: Spec): string {
  return nodesOf(spec)
    .map((node) => `${node.name} ${trueNames(node).map(encoded).join("|")} # ${trueNames(node).join(" ")}\n`)
    .join("");
}

/** On every master, so that the kubelets' certificates are renewed with no deploy, whichever is down. */
export function approverFiles(node: PlannedNode, { spec }: Situation): ManagedFile[] {
  if (!node.isMaster || !spec.kubeletServingCertificates) return [];
  return [
    { path: NODE_NAMES, content: nodeNamesText(spec), reader: APPROVER },
    { path: SCRIPT, content: scriptText("config/certificate-approver"), mode: "755", reader: APPROVER },
    unitFile(APPROVER, {
      Unit: { Description: "Approves the kubelets' serving certificates", StartLimitIntervalSec: 0 },
      Service: {
        Environment: `NODE_NAMES=${NODE_NAMES} KUBECONFIG=/etc/kubernetes/admin.conf KUBECACHEDIR=/run/kubeup/approver`,
        ExecStart: `${SCRIPT} watch`,
        Restart: "always",
        RestartSec: 2,
      },
    }),
  ];
}
