#!/bin/bash
# kubeadm init, in two parts. The control plane starts between them.
begin_change
source lib/engine/node/components/start.sh
source lib/engine/pki/make-keys.sh

before=preflight,certs,kubeconfig,etcd,kubelet-start
after=upload-config,upload-certs,bootstrap-token
neither=control-plane,wait-control-plane,mark-control-plane,kubelet-finalize,addon,show-join-command
flags=(--config "$KUBEADM_CONFIG" --skip-token-print)
if $IS_RESTORE; then flags+=(--ignore-preflight-errors=DirAvailable--var-lib-etcd); else make_keys; fi

# An empty etcd answers a second after it listens, which the API server takes to start.
has_etcd() { [[ -e "$ETCD_ENDPOINTS" ]] || if $IS_RESTORE; then is_healthy etcd; else can_connect 1 127.0.0.1 2379; fi; }

initialise() {
  # A kubelet that starts without the folder notices new manifests only every 20 s.
  mkdir -p "$MANIFESTS"
  kubeadm init "${flags[@]}" --skip-phases=$after,$neither
  start_control_plane has_etcd kubeadm init phase kubelet-finalize all --config "$KUBEADM_CONFIG"
  kubeadm init "${flags[@]}" --skip-phases=$before,$neither
  await_watched
}

watched initialise
record_control_plane
write_file "$MEMBERSHIP_FILE" <<<"$MEMBERSHIP"
