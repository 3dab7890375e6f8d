#!/bin/bash
# Imports one image archive from standard input, and keeps the image if that had the right checksum.
begin_change
images() { ctr --namespace k8s.io images "$@"; }

status=0
actual=$({ tee -p /dev/fd/4 | images import ${SNAPSHOTTER:+--local --snapshotter "$SNAPSHOTTER"} - >&2; } 4>&1 |
  openssl dgst -sha256 -r) || status=$?
if [[ ${actual%% *} != "$SHA256" ]] || ((status != 0)); then
  images remove "$NAME" &>/dev/null
  [[ ${actual%% *} == "$SHA256" ]] || fail "$NAME from the bundle has the checksum ${actual%% *} and should have $SHA256."
  exit "$status"
fi
# No registry can give it back, so the kubelet must not collect it.
images label "$NAME" io.cri-containerd.pinned=pinned >/dev/null
