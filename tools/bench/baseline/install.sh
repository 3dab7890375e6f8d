#!/usr/bin/env bash
# The documented kubeadm steps, as a quick script would run them.
# shellcheck source=tools/bench/baseline/steps.sh
source "$(dirname "$0")/steps.sh"

if ((MASTER_COUNT > 1)); then certificate_key=$(openssl rand -hex 32); fi
in_parallel prepare "${addresses[@]}"
script_on "$first" init.sh "$first" "$KUBERNETES_VERSION" "$ETCD_VERSION" "$COREDNS_VERSION" "$certificate_key"
make_token
in_parallel join_cluster "${addresses[@]:MASTER_COUNT}" &
minions=$!
# As the documentation advises. All at once is slower, since etcd takes one learner at a time.
for address in "${addresses[@]:1:MASTER_COUNT-1}"; do join_cluster "$address"; done
wait $minions
