#!/bin/bash
# Stands before every script that the engine runs on a node.
set -euo pipefail
umask 022
cd /
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C KUBECONFIG="$ADMIN_KUBECONFIG"

fail() {
  echo "$*" >&2
  exit 1
}

# A script that changes the node outlives a killed engine. The next run's probe waits for this lock.
begin_change() {
  exec 9>>"$CHANGES_LOCK"
  flock --shared 9
  exec > >(tee -p /dev/null) 2> >(tee -p /dev/null >&2)
}

# Usage: write_file PATH [MODE] <content. Readers see the old content or the new, never a part.
write_file() {
  # Hidden, from whatever reads the whole folder.
  local draft=${1%/*}/.${1##*/}.kubeup
  mkdir -p "${1%/*}/"
  (umask 077 && cat >"$draft")
  chmod "${2:-644}" "$draft"
  sync --data "$draft"
  mv -fT "$draft" "$1"
}

# Usage: pause_after START, a value of SECONDS. On a slow machine, quick polling would starve what it waits for.
pause_after() { if ((SECONDS - $1 < 20)); then sleep 0.2; else sleep 2; fi; }

# Usage: wait_for SECONDS WHAT COMMAND... At first it pauses for four times as long as the command has taken.
wait_for() {
  local started=$SECONDS asked output milliseconds
  until asked=${EPOCHREALTIME/./} && output=$("${@:3}" 2>&1); do
    ((SECONDS - started < $1)) || fail "$output"$'\n'"Waited $1 s for $2."
    milliseconds=$(((${EPOCHREALTIME/./} - asked) / 250))
    ((milliseconds = milliseconds < 100 ? 100 : milliseconds > 500 ? 500 : milliseconds))
    if ((SECONDS - started < 20)); then sleep "0.$milliseconds"; else sleep 2; fi
  done
}

# Has the commands that follow go through the cluster's proxy, if it has one.
use_proxy() {
  local setting
  for setting in "${PROXY[@]}"; do export "${setting?}"; done
}

# Usage: can_connect SECONDS ADDRESS PORT
can_connect() {
  timeout "$1" bash -c ": </dev/tcp/$2/$3"
}

# Usage: is_closed ADDRESS PORT
is_closed() { ! can_connect 1 "$1" "$2"; }
