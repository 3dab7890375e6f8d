#!/bin/bash
is_healthy() { curl --silent --show-error --fail-with-body --insecure --noproxy '*' --max-time 5 "$1"; }

if $HOLDS_ETCD; then wait_for 240 etcd is_etcd_healthy; fi
if ! $IS_MASTER; then exit; fi
wait_for 120 "the API server" is_healthy "https://$ADDRESS:6443/readyz"
wait_for 120 "the controller manager" is_healthy https://127.0.0.1:10257/healthz
wait_for 120 "the scheduler" is_healthy https://127.0.0.1:10259/healthz
