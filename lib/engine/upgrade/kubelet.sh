#!/bin/bash
# Takes the cluster's kubelet settings for the new release. The restart that is noted here follows.
begin_change
touch "${STALE_UNITS[@]/#//var/lib/kubeup/pending/}"
kubeadm upgrade node --skip-phases=preflight,control-plane,addon
rm -rf /etc/kubernetes/tmp
