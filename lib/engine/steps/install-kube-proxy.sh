#!/bin/bash
begin_change
kubeadm init phase addon kube-proxy --config "$CONFIG"
if $RESTART; then kubectl --namespace kube-system rollout restart daemonset/kube-proxy; fi
