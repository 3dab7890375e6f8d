#!/bin/bash
# The API endpoint of a local cluster: spreads connections over those of $MASTERS that are ready.
set -euo pipefail

{
  cat <<'CONFIG'
global
  maxconn 1000
  user haproxy
listen api
  bind :6443
  mode tcp
  timeout connect 1s
  timeout check 5s
  timeout client 4h
  timeout server 4h
  retries 7
  option redispatch 1
  option httpchk GET /readyz
  default-server check check-ssl verify none inter 2s downinter 500ms rise 1 fall 3 on-marked-down shutdown-sessions
CONFIG
  for address in $MASTERS; do echo "  server $address $address:6443"; done
} >/etc/haproxy/api.cfg

exec haproxy -W -db -f /etc/haproxy/api.cfg
