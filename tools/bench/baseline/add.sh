#!/usr/bin/env bash
# The same for the last minion alone.
# shellcheck source=tools/bench/baseline/steps.sh
source "$(dirname "$0")/steps.sh"

new=${addresses[-1]}
route_to_new() { on "$1" ip route add "10.244.$((${#addresses[@]} - 1)).0/24" via "$new"; }

prepare "$new" &
preparing=$!
in_parallel route_to_new "${addresses[@]:0:${#addresses[@]}-1}"
make_token
wait $preparing
join_cluster "$new"
