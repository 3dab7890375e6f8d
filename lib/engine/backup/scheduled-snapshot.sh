#!/bin/bash
# Takes a snapshot of this node's etcd member, deletes the oldest, and has the user's command copy the new one away.
umask 077
mkdir -p "$FOLDER"
rm -f "$FOLDER"/*.new
SNAPSHOT=$FOLDER/$NODE_NAME-$(date --utc +%Y%m%dT%H%M%SZ).db
FILE=$SNAPSHOT "$SAVE"

# Before the copy, so that a command that keeps failing does not fill the disk.
for old in "$FOLDER/$NODE_NAME"-[0-9]*T[0-9]*Z.db; do
  if [[ $old != "$SNAPSHOT" ]]; then echo "$old"; fi
done | sort --reverse | tail -n "+$KEEP" | xargs --no-run-if-empty --delimiter='\n' rm

if [[ $COPY ]]; then
  use_proxy
  SNAPSHOT=$SNAPSHOT bash -eo pipefail "$COPY" || fail "copyCommand failed, so $SNAPSHOT is on this node alone."
fi
