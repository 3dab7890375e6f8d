const METADATA_SERVER = "169.254.169.254";
const RULES = "/etc/kubeup-metadata.nft";
const UNIT = "kubeup-metadata.service";

/**
 * A pod's packets are forwarded and the node's own are not, so the host network keeps its access. The server is also
 * the machine's resolver, which the cluster's DNS pods need. Loading it again replaces the table in one step.
 */
export function guardRules(server: string): string {
  return `table ip kubeup_metadata
delete table ip kubeup_metadata
table ip kubeup_metadata {
  chain forward {
    type filter hook forward priority filter - 10;
    ip daddr ${server} meta l4proto { tcp, udp } th dport 53 accept
    ip daddr ${server} reject
  }
}
`;
}

/**
 * The kubelet requires it, so no pod runs without the rule, and nft need not be there before the kubelet is. It follows
 * nftables.service, which flushes every table.
 */
const SERVICE = `[Unit]
Description=Keeps pods from the metadata server
Before=kubelet.service
After=nftables.service
PartOf=nftables.service
ReloadPropagatedFrom=nftables.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/sbin/nft -f ${RULES}
ExecReload=/usr/sbin/nft -f ${RULES}
`;

const FILES = [
  { path: RULES, content: guardRules(METADATA_SERVER) },
  { path: `/etc/systemd/system/${UNIT}`, content: SERVICE },
  { path: "/etc/systemd/system/kubelet.service.d/metadata.conf", content: `[Unit]\nRequires=${UNIT}\n` },
];

/** GCE has no hop limit: without this, any pod could take its node's token. */
export const METADATA_GUARD = `#cloud-config\nwrite_files: ${JSON.stringify(FILES)}\n`;
