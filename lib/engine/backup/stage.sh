#!/bin/bash
# Turns the snapshot on standard input into the data of a new one-member etcd, beside the cluster that still runs.
begin_change
umask 077
root=/run/kubeup/etcd-image
clean_up() {
  rm -f "$STAGE/etcd.db"
  ctr -n k8s.io images unmount --snapshotter "$SNAPSHOTTER" --rm $root &>/dev/null || true
}
trap clean_up EXIT
rm -rf "$STAGE"
mkdir -p "$STAGE" $root
cat >"$STAGE/etcd.db"

if $PULL; then kubeadm config images pull --config "$CONFIG"; fi
image=$(kubeadm config images list --config "$CONFIG" | grep /etcd:)
ctr -n k8s.io images mount --snapshotter "$SNAPSHOTTER" "$image" $root
# Kubernetes' images of etcd 3.5 have only etcdctl, which does the same. From 3.6 on only etcdutl does.
tool=$root/usr/local/bin/etcdutl
if [[ ! -e $tool ]]; then tool=$root/usr/local/bin/etcdctl; fi
[[ -e $tool ]] || fail "$image holds neither etcdutl nor etcdctl."

revision=$("$tool" snapshot status "$STAGE/etcd.db" --write-out json | grep --only-matching '"revision":[0-9]*')
revision=${revision#*:}
bump=$((LEAST_REVISION - revision > LEAST_BUMP ? LEAST_REVISION - revision : LEAST_BUMP))
"$tool" snapshot restore "$STAGE/etcd.db" --data-dir "$STAGE/data" --bump-revision $bump --mark-compacted \
  --name "$NODE_NAME" --initial-cluster "$NODE_NAME=$PEER_URL" --initial-advertise-peer-urls "$PEER_URL" \
  --initial-cluster-token "kubeup-$LEAST_REVISION"
