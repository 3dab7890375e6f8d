import { API_PORT } from "../../spec/constants";
import { FIREWALLD, UNITS } from "../layout";
import type { PlannedNode, Situation } from "../situation";
import { type ManagedFile, unitFile } from "./managed-file";

const RELOAD = "/usr/bin/firewall-cmd --reload";

function accept(match: string): string {
  return `  <rule family="ipv4">${match}<accept/></rule>`;
}

/** A policy applies before the zones, whose settings stay as their owner made them. */
function policy(name: string, egressZone: "HOST" | "ANY", rules: readonly string[]): ManagedFile {
  const zones = ['  <ingress-zone name="ANY"/>', `  <egress-zone name="${egressZone}"/>`];
  const lines = [
    '<?xml version="1.0" encoding="utf-8"?>',
    '<policy target="CONTINUE">',
    ...zones,
    ...rules,
    "</policy>",
    "",
  ];
  return { path: `/etc/firewalld/policies/${name}.xml`, content: lines.join("\n"), reader: UNITS.firewall };
}

/** Where firewalld runs, lets the nodes and the pods through, and the administrators to the API. */
export function firewallFiles(node: PlannedNode, { spec, nodes }: Situation): ManagedFile[] {
  if (!node.facts.activeUnits.includes(FIREWALLD)) return [];
  const { podCidr, apiCidrs = [] } = spec.network;
  const from = (source: string): string => `<source address="${source}"/>`;
  const toApi = node.isMaster ? apiCidrs.map((cidr) => `${from(cidr)}<port port="${API_PORT}" protocol="tcp"/>`) : [];
  const peers = [podCidr, ...nodes.map(({ address }) => address)].map(from);
  return [
    policy("kubeup-in", "HOST", [...peers, ...toApi].map(accept)),
    policy("kubeup-forward", "ANY", peers.map(accept)),
    unitFile(UNITS.firewall, {
      Unit: { Description: "Has firewalld read the cluster's policies", After: FIREWALLD, Before: UNITS.podNetwork },
      Service: { Type: "oneshot", RemainAfterExit: "yes", ExecStart: RELOAD, ExecReload: RELOAD },
    }),
  ];
}
