#!/bin/bash
begin_change

case $ACTION in
certificate)
  # Made anew, since names may have come or gone. The API server loads it by itself.
  rm -f /etc/kubernetes/pki/apiserver.{crt,key}
  kubeadm init phase certs apiserver --config "$CONFIG"
  ;;
finish)
  kubeadm init phase upload-config kubeadm --config "$CONFIG"
  record_control_plane
  ;;
esac
