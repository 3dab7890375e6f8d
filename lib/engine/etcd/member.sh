#!/bin/bash
# What is done on a member of an external etcd. A kubelet runs there.
begin_change
manifests=/etc/kubernetes/manifests

record() { sha256sum "$CONFIG" $manifests/etcd.yaml | write_file /var/lib/kubeup/etcd-member; }

case $ACTION in
wipe)
  rm -f $manifests/etcd.yaml /var/lib/kubeup/etcd-member
  wait_for 120 "etcd to stop" is_closed "$ADDRESS" 2380
  rm -rf /var/lib/etcd/member
  ;;
start)
  write_file /run/kubeup/first-etcd.yaml <<<"$FIRST_CONFIGURATION"
  init_phase etcd local --config /run/kubeup/first-etcd.yaml
  record
  ;;
record)
  record
  if [[ $MEMBERSHIP ]]; then write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"; fi
  ;;
clear-join)
  # What `kubeadm reset` would do, but for etcd.
  remove_kubeconfigs
  rm -f $manifests/kube-*.yaml /var/lib/kubelet/pki/kubelet-client-*
  find /etc/kubernetes/pki -maxdepth 1 -type f -delete
  if $IS_MASTER; then wait_for 120 "the API server to stop" is_closed "$ADDRESS" 6443; fi
  ;;
esac
