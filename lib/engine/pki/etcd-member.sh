#!/bin/bash
# The certificate of a member of an external etcd. One serves under all three of kubeadm's names.

case $ACTION in
key)
  [[ -s "$PKI"/etcd/server.key ]] || openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 | write_file "$PKI"/etcd/server.key 600
  openssl pkey -in "$PKI"/etcd/server.key -pubout
  ;;
sign)
  openssl x509 -new -force_pubkey <(echo "$PUBLIC_KEY") -subj "/CN=$NAME" -CA "$PKI"/etcd/ca.crt -CAkey "$PKI"/etcd/ca.key -days "$DAYS" \
    -set_serial "0x$(openssl rand -hex 16)" -extfile <(
      echo "basicConstraints = critical, CA:FALSE"
      echo "keyUsage = critical, digitalSignature"
      echo "extendedKeyUsage = serverAuth, clientAuth"
      echo "subjectAltName = DNS:$NAME, DNS:localhost, IP:$ADDRESS, IP:127.0.0.1"
    )
  cat "$PKI"/etcd/ca.crt
  ;;
install)
  sed '1,/^-----END/d' <<<"$CHAIN" | write_file "$PKI"/etcd/ca.crt
  for use in peer healthcheck-client; do write_file "$PKI"/etcd/$use.key 600 <"$PKI"/etcd/server.key; done
  for use in server peer healthcheck-client; do openssl x509 <<<"$CHAIN" | write_file "$PKI"/etcd/$use.crt; done
  ;;
esac
