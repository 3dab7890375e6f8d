#!/bin/bash
source lib/engine/node/components/kubeadm.sh
source lib/engine/node/components/watch.sh

# Usage: start_control_plane HAS_ETCD RESTART_KUBELET..., where both are commands. kubeadm would start all components
# at once. Each would then fail on the one before it, and pause for up to half a minute between its tries.
start_control_plane() {
  local component
  rm -rf "$DRAFTS"
  draft_manifests control-plane all --config "$KUBEADM_CONFIG"

  wait_for 600 "this master's etcd" "$1"
  write_file "$MANIFESTS"/kube-apiserver.yaml 600 <"$DRAFTS"/kube-apiserver.yaml
  wait_for 600 "the API server" can_connect 1 "$ADDRESS" 6443

  # A master's kubelet calls only that server. Once it had got through, a stop could cut the start of a pod short.
  systemctl stop kubelet.service
  if ! (wait_for 20 "the API server" is_healthy kube-apiserver) 2>/dev/null; then
    systemctl start kubelet.service
    wait_for 600 "the API server" is_healthy kube-apiserver
    systemctl stop kubelet.service
  fi
  for component in kube-controller-manager kube-scheduler; do
    write_file "$MANIFESTS/$component.yaml" 600 <"$DRAFTS/$component.yaml"
  done
  "${@:2}"
}
