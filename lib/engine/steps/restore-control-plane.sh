#!/bin/bash
begin_change

case $ACTION in
certificate)
  # The API server loads a new one by itself.
  certificate=/etc/kubernetes/pki/apiserver
  names=$(openssl x509 -in $certificate.crt -noout -ext subjectAltName 2>/dev/null || true)
  for name in "${API_NAMES[@]}"; do
    if [[ $names, == *":$name,"* ]]; then continue; fi
    rm -f $certificate.{crt,key}
    kubeadm init phase certs apiserver --config "$CONFIG"
    break
  done
  ;;
finish)
  kubeadm init phase upload-config kubeadm --config "$CONFIG"
  record_control_plane
  ;;
esac
