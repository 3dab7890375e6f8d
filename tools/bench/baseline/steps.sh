#!/usr/bin/env bash
# What the scripts beside it share. Each takes the masters' addresses and then the minions'.
# ../by-hand.ts sets the variables in capitals.
set -euo pipefail
here=$(dirname "$0")
addresses=("$@")
first=$1

is_master() { [[ " ${addresses[*]:0:MASTER_COUNT} " == *" $1 "* ]]; }

on() { ssh -F "$SSH_CONFIG" -o ControlMaster=auto -o ControlPath="$SSH_CONFIG.%h" -o ControlPersist=60 "$@"; }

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

load_images() {
  local images=$MINION_IMAGES
  if is_master "$1"; then images=$MASTER_IMAGES; fi
  # shellcheck disable=SC2086 # They are names without spaces.
  in_parallel "load_image $1" $images
}

prepare() {
  local programs=(containerd runc cni-plugins kubelet kubeadm)
  if is_master "$1"; then programs+=(kubectl); fi
  # Opens the connection that all the rest share.
  on "$1" true
  $IS_PREPARED || in_parallel "install_program $1" "${programs[@]}"
  script_on "$1" configure.sh "$PAUSE_IMAGE" "$1" "${addresses[@]}"
  $IS_PREPARED || load_images "$1"
}

make_token() { join_command=$(on "$first" kubeadm token create --print-join-command); }

certificate_key=""
join_cluster() {
  local flags=(--ignore-preflight-errors=SystemVerification)
  if is_master "$1"; then flags+=(--control-plane --certificate-key "$certificate_key"); fi
  on "$1" "$join_command" "${flags[@]}"
}
