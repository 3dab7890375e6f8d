#!/bin/bash
# Prints the cluster's state as one JSON document.
# Beside the other calls, since each kubectl takes its time to start.
exec 4< <(kubectl --request-timeout=15s get "${SYSTEM_OBJECTS[@]}" --ignore-not-found --namespace kube-system \
  --output 'jsonpath={range .items[*]}"{.kind}/{.metadata.name}",{end}' && echo '""')
members=$(call_etcd cluster/member/list '{}')
objects=$(kubectl --request-timeout=15s get nodes,daemonsets,deployments --namespace kube-system --output json)
records=$(kubectl --request-timeout=15s get configmaps,persistentvolumes --selector "$RECORD_LABEL" --namespace kube-system --output json)
system=$(cat <&4)
[[ $system == *'""' ]] || fail "The API server did not list kube-system's objects."
echo "{\"etcd\": $members, \"system\": [$system], \"objects\": $objects, \"records\": $records}"
