#!/bin/bash
# What a machine needs, beyond the steps of a deploy, to become an image for nodes.
begin_change
source lib/engine/node/files/change.sh

case $ACTION in
pull)
  kubeadm config images pull --config /dev/stdin <<<"$CONFIGURATION"
  use_proxy
  # ctr lacks some of the logins that the kubelet has, which then pulls it.
  ctr --namespace k8s.io images pull ${SNAPSHOTTER:+--snapshotter "$SNAPSHOTTER"} --hosts-dir "$HOSTS" "$IMAGE" >/dev/null || true
  ;;
record)
  { echo "preparedFor $LAYOUT" && ctr --namespace k8s.io images list --quiet | sed 's/^/image /'; } | write_file "$PREPARED_RECORD"
  ;;
clear)
  # containerd's files may hold the passwords of a proxy and of registries.
  [[ -s "$FILE_LIST" ]] || exit 0
  systemctl disable --quiet --now containerd.service || true
  PATHS=() USER_PATHS=()
  mapfile -t OBSOLETE <"$FILE_LIST"
  change_files
  if [[ -d /etc/containerd ]]; then find /etc/containerd -type d -empty -delete; fi
  rm -rf "$FILE_LIST" "$PENDING_FOLDER"
  systemctl daemon-reload
  ;;
esac
