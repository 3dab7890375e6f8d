#!/bin/bash
# Stands before every script that the engine runs on a node.
set -euo pipefail
umask 022
cd /
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C KUBECONFIG=/etc/kubernetes/admin.conf

fail() {
  echo "$*" >&2
  exit 1
}

# A script that changes the node outlives a killed engine. The next run's probe waits for this lock.
begin_change() {
  exec 9>>/run/kubeup-changes.lock
  flock --shared 9
  exec > >(tee -p /dev/null) 2> >(tee -p /dev/null >&2)
}

# Usage: write_file PATH [MODE [OWNER]] <content. Readers see the old content or the new, never a part.
write_file() {
  # Hidden, from whatever reads the whole folder.
  local draft=${1%/*}/.${1##*/}.kubeup
  mkdir -p "${1%/*}/"
  (umask 077 && cat >"$draft")
  if [[ ${3:-} ]] && ! chown "$3" "$draft"; then
    rm -f "$draft"
    fail "$1 cannot belong to $3. Give a user and a group that this machine has, or their numbers."
  fi
  chmod "${2:-644}" "$draft"
  sync --data "$draft"
  mv -fT "$draft" "$1"
}

# Usage: pause_after START, a value of SECONDS. On a slow machine, quick polling would starve what it waits for.
pause_after() { if ((SECONDS - $1 < 20)); then sleep 0.2; else sleep 2; fi; }

# Usage: wait_for SECONDS WHAT COMMAND...
wait_for() {
  local started=$SECONDS output
  until output=$("${@:3}" 2>&1); do
    ((SECONDS - started < $1)) || fail "$output"$'\n'"Waited $1 s for $2."
    pause_after "$started"
  done
}

# Usage: own_units <paths. Prints the engine's own units among these files, a timer before its service.
own_units() {
  sed -En 's,^/etc/systemd/system/(kubeup-[a-z0-9-]+\.(service|timer))$,\1,p' | sort --reverse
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

# Usage: stop_static_pod POD SIGNAL. Ends its process, which the kubelet, if it runs, starts again.
stop_static_pod() {
  local id filter="labels.\"io.kubernetes.pod.name\"==\"$1\",labels.\"io.cri-containerd.kind\"==container"
  for id in $(ctr -n k8s.io containers list --quiet "$filter"); do
    ctr -n k8s.io tasks kill --signal "$2" "$id" 2>/dev/null || true
    wait_for 120 "$1 to stop" has_ended "$id"
  done
}
has_ended() { ! ctr -n k8s.io tasks list | grep "^$1 .*RUNNING"; }

# By name, since the user's files may stand beside them.
remove_kubeconfigs() {
  rm -f /etc/kubernetes/{{super-,}admin,{bootstrap-,}kubelet,controller-manager,scheduler}.conf
}

# Usage: is_closed ADDRESS PORT
is_closed() { ! can_connect 1 "$1" "$2"; }

# A member that is over its quota still votes and answers reads, so that alone does not count against it.
is_etcd_healthy() {
  curl --silent --show-error --fail-with-body --noproxy '*' --max-time 5 'http://127.0.0.1:2381/health?exclude=NOSPACE'
}

# Usage: ask_etcd CERTIFICATE URL PATH JSON
ask_etcd() {
  local pki=/etc/kubernetes/pki
  curl --silent --show-error --fail-with-body --connect-timeout 3 --max-time "${ETCD_SECONDS:-10}" --noproxy '*' \
    --cacert $pki/etcd/ca.crt --cert "$pki/$1.crt" --key "$pki/$1.key" --data "$4" "$2/v3/$3"
}

# Usage: call_etcd PATH JSON. Asks this node's member, or from a master the first external one that has a quorum.
# A snapshot needs no quorum, and is always of the node's own member if it has one.
call_etcd() {
  local endpoints=/etc/kubeup/etcd-endpoints url
  if [[ ! -f $endpoints || ($1 == */snapshot && -d /var/lib/etcd/member) ]]; then
    ask_etcd etcd/healthcheck-client https://127.0.0.1:2379 "$@"
    return
  fi
  for url in $(<$endpoints); do
    if [[ $url == *"/${ETCD_AVOID:-}:"* ]]; then continue; fi
    ETCD_SECONDS=8 ask_etcd apiserver-etcd-client "$url" cluster/member/list '{"linearizable": true}' >/dev/null || continue
    ask_etcd apiserver-etcd-client "$url" "$@"
    return
  done
  echo "No member of etcd answers with a quorum." >&2
  return 1
}

# Usage: init_phase ARGUMENTS... Where it sees the cluster's CA and no key, as on etcd's own machines, kubeadm demands
# all of a master's certificates.
init_phase() {
  if [[ -e /etc/kubernetes/pki/ca.key ]]; then
    kubeadm init phase "$@"
  else
    unshare --mount sh -c 'mount -t tmpfs none /etc/kubernetes/pki && exec "$@"' sh kubeadm init phase "$@"
  fi
}

# Lets the probe tell when a manifest, or the configuration that it was made from, has changed.
record_control_plane() {
  local manifests=(/etc/kubernetes/manifests/kube-{apiserver,controller-manager,scheduler}.yaml)
  [[ -f /etc/kubeup/etcd-endpoints ]] || manifests+=(/etc/kubernetes/manifests/etcd.yaml)
  sha256sum /etc/kubeup/kubeadm.yaml "${manifests[@]}" | write_file /var/lib/kubeup/control-plane
}

# Prints where the keys of the user who logged in are.
keys_file() {
  realpath --canonicalize-missing "$(getent passwd "${SUDO_USER:-root}" | cut -d: -f6)/.ssh/authorized_keys"
}

# Usage: running_containers FILTER, as ctr takes it. Prints their ids.
running_containers() {
  comm -12 <(ctr -n k8s.io containers list --quiet "$1" | sort) \
    <(ctr -n k8s.io tasks list | awk '$3 == "RUNNING" { print $1 }' | sort)
}
