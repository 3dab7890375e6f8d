#!/bin/bash
# Has kubeadm write one static pod's manifest again, and restarts the pod if it comes out different.
begin_change

is_closed() { ! can_connect 1 "$ADDRESS" "$PORT"; }

# Without its data, etcd would start as an empty cluster of its own.
if $NEEDS_DATA && [[ ! -d /var/lib/etcd/member ]]; then fail "etcd's data is gone from /var/lib/etcd. Replace this machine."; fi

manifest=/etc/kubernetes/manifests/$COMPONENT.yaml
before=$(cat "$manifest" 2>/dev/null || true)
init_phase "${PHASE[@]}" --config "$CONFIG"
if [[ $before == "$(<"$manifest")" ]]; then exit; fi

# Taking the manifest away is the one sure way to know that whatever listens afterwards is the new process.
mv "$manifest" "/etc/kubernetes/$COMPONENT.yaml.next"
wait_for 120 "$COMPONENT to stop" is_closed
mv "/etc/kubernetes/$COMPONENT.yaml.next" "$manifest"
wait_for 240 "$COMPONENT to start" can_connect 1 "$ADDRESS" "$PORT"
