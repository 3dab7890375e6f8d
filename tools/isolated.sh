#!/usr/bin/env bash
# Runs a command in a new network namespace, which has loopback and no route out. Usage: isolated.sh command [args]
set -euo pipefail

if (($# == 0)); then
  echo "Usage: $0 command [args]" >&2
  exit 3
fi
PATH=$PATH:/usr/sbin:/sbin
if ! command -v unshare >/dev/null || ! command -v ip >/dev/null; then
  echo "This needs Linux with unshare and ip. On Debian, run: sudo apt-get install util-linux iproute2" >&2
  exit 8
fi

# Each of these tools would otherwise wait for a call home to time out.
export KUBEUP_OFFLINE=1 CHECKPOINT_DISABLE=1 DISABLE_VERSION_CHECK=1 VAGRANT_CHECKPOINT_DISABLE=1
export AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
unset AWS_PROFILE AWS_SESSION_TOKEN {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY

namespaces=(--net)
if ((EUID != 0)); then namespaces+=(--user --map-root-user); fi
exec unshare "${namespaces[@]}" bash -c 'ip link set lo up && exec "$@"' isolated "$@"
