#!/bin/bash
begin_change

config=/run/kubeup/join.yaml
trap 'rm -f $config "$DISCOVERY_FILE" /etc/kubernetes/bootstrap-kubelet.conf' EXIT
write_file $config 600 <<<"$CONFIGURATION"
write_file "$DISCOVERY_FILE" <<<"$DISCOVERY"

kubeadm join --config $config
if $IS_MASTER; then record_control_plane; fi
write_file /etc/kubeup/membership.json <<<"$MEMBERSHIP"
