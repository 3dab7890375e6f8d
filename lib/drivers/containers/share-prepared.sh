#!/bin/bash
# Moves what was installed on this node to the volume that other nodes will read. They get the rest from its seed.
set -euo pipefail
volume=$1
shopt -s nullglob
store=/var/lib/containerd

for path in /usr/local/bin/* "$store"/*.content/blobs/sha256/* "$store"/*.overlayfs/snapshots/*/fs; do
  mkdir -p "$volume${path%/*}"
  mv "$path" "$volume$path"
  ln -s "$volume$path" "$path"
done
# The CNI plugins stay files, since a pod network's installer overwrites them from within its container.
tar --create --file "$volume/seed.tar" --directory / usr/local/bin opt/cni/bin "${store#/}" var/lib/kubeup
sync --file-system "$volume"
