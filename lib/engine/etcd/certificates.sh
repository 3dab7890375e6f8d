#!/bin/bash
# The certificate of a member of an external etcd. One serves under all three of kubeadm's names.
pki=/etc/kubernetes/pki/etcd

case $ACTION in
key)
  [[ -s $pki/server.key ]] || openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 | write_file $pki/server.key 600
  openssl pkey -in $pki/server.key -pubout
  ;;
sign)
  openssl x509 -new -force_pubkey <(echo "$PUBLIC_KEY") -subj "/CN=$NAME" -CA $pki/ca.crt -CAkey $pki/ca.key -days "$DAYS" \
    -set_serial "0x$(openssl rand -hex 16)" -extfile <(
      echo "basicConstraints = critical, CA:FALSE"
      echo "keyUsage = critical, digitalSignature"
      echo "extendedKeyUsage = serverAuth, clientAuth"
      echo "subjectAltName = DNS:$NAME, DNS:localhost, IP:$ADDRESS, IP:127.0.0.1"
    )
  cat $pki/ca.crt
  ;;
install)
  sed '1,/^-----END/d' <<<"$CHAIN" | write_file $pki/ca.crt
  for use in peer healthcheck-client; do write_file $pki/$use.key 600 <$pki/server.key; done
  for use in server peer healthcheck-client; do openssl x509 <<<"$CHAIN" | write_file $pki/$use.crt; done
  ;;
esac
