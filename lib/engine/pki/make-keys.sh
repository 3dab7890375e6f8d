#!/bin/bash
# Makes the keys that kubeadm would not, or not so. It finds them, and makes the rest.

make_keys() {
  if [[ $CA_KEY ]]; then
    printf %s "$CA_CERTIFICATE" | write_file "$PKI"/ca.crt
    printf %s "$CA_KEY" | write_file "$PKI"/ca.key 600
  fi

  write_file "$PKI"/encryption.json 600 <<JSON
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
  openssl genrsa -traditional 2048 | write_file "$PKI"/sa.key 600
  openssl pkey -in "$PKI"/sa.key -pubout | write_file "$PKI"/sa.pub
}
