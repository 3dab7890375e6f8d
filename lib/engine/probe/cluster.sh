#!/bin/bash
# Prints the cluster's state as one JSON document.
members=$(call_etcd cluster/member/list '{}')
objects=$(kubectl --request-timeout=15s get nodes,daemonsets,deployments --namespace kube-system --output json)
record=$(kubectl --request-timeout=15s get configmap "$RECORD_NAME" --namespace kube-system --ignore-not-found --output json)
echo "{\"etcd\": $members, \"objects\": $objects, \"record\": ${record:-null}}"
