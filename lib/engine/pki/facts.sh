#!/bin/bash
# Prints how long this node's certificates last.
source lib/engine/ssh/probe.sh

certificate() {
  [[ -e $2 ]] && openssl x509 -in "$2" -noout -enddate -fingerprint | cut -d= -f2 | {
    read -r end && read -r fingerprint && echo "certificate $1 $(($(date --date="$end" +%s) - EPOCHSECONDS)) $fingerprint"
  }
}
certificate ca "$PKI"/ca.crt
certificate leaf "$PKI"/apiserver-kubelet-client.crt
[[ -s "$ETCD_MEMBER_RECORD" ]] && certificate etcd "$PKI"/etcd/server.crt
certificate kubelet "$KUBELET_CERTIFICATE"
