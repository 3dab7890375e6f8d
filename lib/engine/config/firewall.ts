import { API_PORT } from "../../spec/constants";
import { FIREWALLD, UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { type ManagedFile, unitFile } from "./managed-file";

const RELOAD = "/usr/bin/firewall-cmd --reload";

function firewalldFile(folder: string, kind: string, target: string, elements: readonly string[]): ManagedFile {
  const lines = [
    '<?xml version="1.0" encoding="utf-8"?>',
    `<${kind} target="${target}">`,
    ...elements.map((line) => `  ${line}`),
    `</${kind}>`,
    "",
  ];
  // Zones and policies share their names.
  return { path: `/etc/firewalld/${folder}/kubeup-${kind}.xml`, content: lines.join("\n"), reader: UNITS.firewall };
}

/**
 * Where firewalld runs, a zone of their own lets the nodes and the pods in and through, and a policy lets the
 * administrators reach the API. The machine's other zones stay as their owner made them.
 */
export function firewallFiles(node: PlannedNode, { spec, peers }: Situation): ManagedFile[] {
  if (!node.facts.activeUnits.includes(FIREWALLD)) return [];
  const { podCidr, apiCidrs = [] } = spec.network;
  const from = (source: string): string => `<source address="${source}"/>`;
  const toApi = (cidr: string): string =>
    `<rule family="ipv4">${from(cidr)}<port port="${API_PORT}" protocol="tcp"/><accept/></rule>`;
  const policy = ['<ingress-zone name="ANY"/>', '<egress-zone name="HOST"/>', ...apiCidrs.map(toApi)];
  return [
    firewalldFile("zones", "zone", "ACCEPT", [
      ...[podCidr, ...peers.map(({ address }) => address)].map(from),
      "<forward/>",
    ]),
    ...(node.isMaster ? [firewalldFile("policies", "policy", "CONTINUE", policy)] : []),
    unitFile(UNITS.firewall, {
      Unit: {
        Description: "Has firewalld read the cluster's zone and policy",
        After: FIREWALLD,
        Before: UNITS.podNetwork,
      },
      Service: { Type: "oneshot", RemainAfterExit: "yes", ExecStart: RELOAD, ExecReload: RELOAD },
    }),
  ];
}
