#!/bin/bash
begin_change
source lib/engine/components/watch.sh

config=/run/kubeup/join.yaml log=/run/kubeup/join.log
trap 'rm -f $config $log "$DISCOVERY_FILE" /etc/kubernetes/bootstrap-kubelet.conf' EXIT
write_file $config 600 <<<"$CONFIGURATION"
write_file "$DISCOVERY_FILE" <<<"$DISCOVERY"

# kubeadm gives a busy API server only seconds to hand over the cluster's configuration. It has changed nothing by then.
deadline=$((SECONDS + 300))
until watched kubeadm join --config $config 2>&1 | tee $log; do
  if ((SECONDS > deadline)) || ! grep -q 'phase preflight: unable to fetch the kubeadm-config' $log; then exit 1; fi
  sleep 2
done
if $IS_MASTER; then record_control_plane; fi
write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"
