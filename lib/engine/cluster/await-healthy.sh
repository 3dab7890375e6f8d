#!/bin/bash
is_healthy() { curl --silent --show-error --fail-with-body --insecure --noproxy '*' --max-time 5 "$1"; }

wait_for 120 etcd is_healthy http://127.0.0.1:2381/health
wait_for 120 "the API server" is_healthy "https://$ADDRESS:6443/readyz"
wait_for 120 "the controller manager" is_healthy https://127.0.0.1:10257/healthz
wait_for 120 "the scheduler" is_healthy https://127.0.0.1:10259/healthz
