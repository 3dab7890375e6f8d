#!/bin/bash
# Upgrades this master's API server, controller manager and scheduler. kubeadm puts the old ones back if that fails.
begin_change

# The engine has made kubeadm's checks, and upgrades etcd, the kubelets and the add-ons at their own times.
flags=(--etcd-upgrade=false "--skip-phases=preflight,kubelet-config,addon,post-upgrade")
if $IS_FIRST; then kubeadm upgrade apply "v$VERSION" --yes "${flags[@]}"; else kubeadm upgrade node "${flags[@]}"; fi
write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"
# kubeadm keeps a copy of the manifests there at every upgrade.
rm -rf /etc/kubernetes/tmp
