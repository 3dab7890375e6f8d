#!/bin/bash
# Has kubeadm write this master's manifests again, and restarts the components whose manifest comes out different.
begin_change

is_closed() { ! can_connect 1 "$1" "$2"; }

# Usage: rewrite COMPONENT ADDRESS PORT PHASE...
rewrite() {
  local manifest=/etc/kubernetes/manifests/$1.yaml before
  before=$(cat "$manifest" 2>/dev/null || true)
  kubeadm init phase "${@:4}" --config "$CONFIG"
  if [[ $before == "$(<"$manifest")" ]]; then return; fi
  # Taking the manifest away is the one sure way to know that whatever listens afterwards is the new process.
  mv "$manifest" /etc/kubernetes/"$1".yaml.next
  wait_for 120 "$1 to stop" is_closed "$2" "$3"
  mv /etc/kubernetes/"$1".yaml.next "$manifest"
  wait_for 240 "$1 to start" can_connect 1 "$2" "$3"
}

certificate=/etc/kubernetes/pki/apiserver
names=$(openssl x509 -in $certificate.crt -noout -ext subjectAltName 2>/dev/null || true)
for name in "${API_NAMES[@]}"; do
  if [[ $names, == *":$name,"* ]]; then continue; fi
  rm -f $certificate.{crt,key}
  kubeadm init phase certs apiserver --config "$CONFIG"
  break
done

# Without its data, etcd would start as an empty cluster of its own.
[[ -d /var/lib/etcd/member ]] || fail "etcd's data is gone from /var/lib/etcd. Replace this master."
if $ETCD; then rewrite etcd 127.0.0.1 2379 etcd local; fi
rewrite kube-apiserver "$ADDRESS" 6443 control-plane apiserver
rewrite kube-controller-manager 127.0.0.1 10257 control-plane controller-manager
rewrite kube-scheduler 127.0.0.1 10259 control-plane scheduler

wait_for 240 "the API server" kubectl --server "https://$ADDRESS:6443" get --raw /readyz
kubeadm init phase upload-config kubeadm --config "$CONFIG"
record_control_plane
