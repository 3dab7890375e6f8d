#!/bin/bash
begin_change
source lib/engine/components/watch.sh
pki=/etc/kubernetes/pki

make_keys() {
  if [[ $CA_KEY ]]; then
    printf %s "$CA_CERTIFICATE" | write_file $pki/ca.crt
    printf %s "$CA_KEY" | write_file $pki/ca.key 600
  fi

  write_file $pki/encryption.json 600 <<JSON
{
  "apiVersion": "apiserver.config.k8s.io/v1",
  "kind": "EncryptionConfiguration",
  "resources": [{
    "resources": ["secrets"],
    "providers": [{"secretbox": {"keys": [{"name": "key1", "secret": "$(openssl rand -base64 32)"}]}}]
  }]
}
JSON

  # The certificates' keys are elliptic. This one is RSA, since not all who verify service account tokens accept others.
  openssl genrsa -traditional 2048 | write_file $pki/sa.key 600
  openssl pkey -in $pki/sa.key -pubout | write_file $pki/sa.pub
}

flags=(--skip-token-print "--skip-phases=addon,show-join-command")
if $IS_RESTORE; then flags+=(--ignore-preflight-errors=DirAvailable--var-lib-etcd); else make_keys; fi
watched kubeadm init --config "$CONFIG" "${flags[@]}"
record_control_plane
write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"
