#!/bin/bash
# Upgrades this master's API server, controller manager and scheduler. kubeadm puts the old ones back if that fails.
begin_change

# The engine has made kubeadm's checks, and upgrades etcd and the add-ons at their own times. The phase kubelet-config
# must stay: it saves on the node what the others remove from the Node.
flags=(--etcd-upgrade=false "--skip-phases=preflight,addon,post-upgrade")
if $IS_FIRST; then kubeadm upgrade apply "v$VERSION" --yes "${flags[@]}"; else kubeadm upgrade node "${flags[@]}"; fi
write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"
# kubeadm keeps a copy of the manifests there at every upgrade.
rm -rf /etc/kubernetes/tmp
