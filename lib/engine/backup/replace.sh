#!/bin/bash
# The parts of a restore that change what runs.
begin_change
umask 077
pki=/etc/kubernetes/pki

case $ACTION in
begin) touch "$MARK" ;;
set-aside)
  if [[ -e $pki/front-proxy-ca.key ]]; then mkdir -p "$KEPT" && cp --archive $pki "$KEPT/"; fi
  # The manifests go before the data does, or etcd would start again as an empty cluster.
  rm -f /etc/kubeup/membership.json /etc/kubernetes/manifests/{etcd,kube-*}.yaml
  systemctl stop kubelet.service
  systemctl start containerd.service
  for component in kube-scheduler kube-controller-manager kube-apiserver etcd; do
    stop_static_pod "$component-$NODE_NAME" KILL
  done
  if [[ -d /var/lib/etcd/member ]]; then mkdir -p "$KEPT" && mv /var/lib/etcd/member "$KEPT/"; fi
  ;;
place-data)
  mkdir -p /var/lib/etcd
  mv "$STAGE/data/member" /var/lib/etcd/
  ;;
place-keys)
  umask 022
  mkdir -p $pki
  cp --archive "$STAGE"/pki/* $pki/
  ;;
finish) rm -rf "$STAGE" "$MARK" ;;
esac
