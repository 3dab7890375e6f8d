#!/bin/bash
# Makes the folder that pods get, and sets how much of it each brick takes. A limit on the root would not outlast a restart.
begin_change
mounted=$(mktemp --directory /run/kubeup-limit.XXXXXX)
trap 'umount --lazy --quiet "$mounted" || true; rmdir "$mounted"' EXIT

# Only Gluster's quota helper, known by this number, may mark a folder for counting.
wait_for 60 "the volume $VOLUME to mount" \
  glusterfs --volfile-server=localhost --volfile-id="$VOLUME" --client-pid=-14 --log-file=/var/log/glusterfs/kubeup-limit.log "$mounted"
set_limit() (
  cd "$mounted" && mountpoint --quiet . && umask 0 && mkdir -p data &&
    { getfattr --name trusted.glusterfs.namespace data || setfattr --name trusted.glusterfs.namespace --value true data; } &&
    setfattr --name trusted.gfs.squota.limit --value "$BYTES" data
)
wait_for 60 "the volume $VOLUME to take its limit" set_limit
