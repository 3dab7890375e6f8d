#!/bin/bash
# Prints "changed" if the new release brings another etcd.
image=$(kubeadm config images list --config "$CONFIG" | grep /etcd:)
grep --quiet --line-regexp --fixed-strings "    image: $image" /etc/kubernetes/manifests/etcd.yaml || echo changed
