#!/bin/bash
# Prepares the kernel for Kubernetes at each boot. A container shares its host's, and loads no module into it.
set -euo pipefail

if ! systemd-detect-virt --quiet --container; then modprobe --all overlay br_netfilter nf_conntrack; fi
echo 1 >/proc/sys/net/ipv4/ip_forward
