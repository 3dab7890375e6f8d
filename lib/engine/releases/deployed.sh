#!/bin/bash
# Prints the Helm releases that are in place.
kubectl get secrets --all-namespaces --selector owner=helm,status=deployed --no-headers \
  --output custom-columns=S:.metadata.namespace,N:.metadata.labels.name | awk '{ print $1 "/" $2 }'
