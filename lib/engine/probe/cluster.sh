#!/bin/bash
# Prints the cluster's state as one JSON document.
members=$(call_etcd cluster/member/list '{}')
objects=$(kubectl --request-timeout=15s get nodes,daemonsets,deployments --namespace kube-system --output json)
records=$(kubectl --request-timeout=15s get configmaps,persistentvolumes --selector "$RECORD_LABEL" --namespace kube-system --output json)
echo "{\"etcd\": $members, \"objects\": $objects, \"records\": $records}"
