#!/bin/bash
# Clears what kubeadm made on this node. Its etcd member must have been removed already.
begin_change

rm -f /etc/kubeup/membership.json /var/lib/kubeup/{control-plane,etcd-member,renewing}
rm -rf /var/lib/kubeup/{before-trial,pending/trial.*}
systemctl stop kubelet.service 'kubeup-lone-kubelet*' || true
if type -P kubeadm >/dev/null; then
  # Without credentials kubeadm asks no API server, which may be gone, for the cluster's settings.
  remove_kubeconfigs
  kubeadm reset --force --skip-phases=remove-etcd-member --cri-socket="$CRI_SOCKET"
fi
rm -rf /var/lib/etcd/member
