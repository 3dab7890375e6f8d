#!/bin/bash
# Prepares the kernel for Kubernetes at each boot. A container shares its host's, and loads no module into it.
set -euo pipefail

if ! systemd-detect-virt --quiet --container; then
  modprobe --all overlay nf_conntrack
  # Only a pod network with a bridge needs it, and some cloud images leave it out.
  modprobe br_netfilter || true
  # SELinux otherwise keeps haproxy to the ports of the web.
  if selinuxenabled 2>/dev/null; then setsebool haproxy_connect_any on; fi
fi
echo 1 >/proc/sys/net/ipv4/ip_forward
