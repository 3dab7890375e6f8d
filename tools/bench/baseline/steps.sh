#!/usr/bin/env bash
# The documented kubeadm steps, as a quick script would run them. Usage: steps.sh MASTER_ADDRESS... MINION_ADDRESS...
# ../by-hand.ts sets the variables in capitals.
set -euo pipefail
here=$(dirname "$0")
addresses=("$@")
first=$1

is_master() { [[ " ${addresses[*]:0:MASTER_COUNT} " == *" $1 "* ]]; }

on() { ssh -F "$SSH_CONFIG" -o ControlMaster=auto -o ControlPath="$SSH_CONFIG.%p" -o ControlPersist=60 "$@"; }

# Usage: script_on ADDRESS SCRIPT ARGUMENT...
script_on() { on "$1" bash -s -- "${@:3}" <"$here/$2"; }

# Usage: in_parallel 'FUNCTION ARGUMENT...' ITEM...
in_parallel() {
  local pids=() item pid
  for item in "${@:2}"; do
    $1 "$item" &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
}

install_program() {
  case $2 in
  containerd) on "$1" "tar -x -C /usr/local" ;;
  cni-plugins) on "$1" "mkdir -p /opt/cni/bin && tar -x -C /opt/cni/bin" ;;
  *) on "$1" "cat >/usr/local/bin/$2 && chmod 755 /usr/local/bin/$2" ;;
  esac <"$BUNDLE/$2"
}

load_image() { on "$1" ctr --namespace k8s.io images import - <"$BUNDLE/$2"; }

prepare() {
  local programs=(containerd runc cni-plugins kubelet kubeadm) images
  read -ra images <<<"$MINION_IMAGES"
  if is_master "$1"; then
    programs+=(kubectl)
    read -ra images <<<"$MASTER_IMAGES"
  fi
  # Opens the connection that all the rest share.
  on "$1" true
  in_parallel "install_program $1" "${programs[@]}"
  script_on "$1" configure.sh "$PAUSE_IMAGE" "$1" "${addresses[@]}"
  in_parallel "load_image $1" "${images[@]}"
}

join_cluster() {
  local flags=(--ignore-preflight-errors=SystemVerification)
  if is_master "$1"; then flags+=(--control-plane --certificate-key "$certificate_key"); fi
  on "$1" "$join_command" "${flags[@]}"
}

certificate_key=""
if ((MASTER_COUNT > 1)); then certificate_key=$(openssl rand -hex 32); fi
in_parallel prepare "${addresses[@]}"
script_on "$first" init.sh "$first" "$KUBERNETES_VERSION" "$ETCD_VERSION" "$COREDNS_VERSION" "$certificate_key"
join_command=$(on "$first" kubeadm token create --print-join-command)
in_parallel join_cluster "${addresses[@]:MASTER_COUNT}" &
minions=$!
# As the documentation advises. All at once is slower, since etcd takes one learner at a time.
for address in "${addresses[@]:1:MASTER_COUNT-1}"; do join_cluster "$address"; done
wait $minions
