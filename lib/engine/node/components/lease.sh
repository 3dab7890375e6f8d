#!/bin/bash
source lib/engine/cluster/calls.sh

# Usage: give_up_lease COMPONENT, once that has stopped here. Its successor would wait 15 s for the lease to lapse.
give_up_lease() {
  local lease=/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/$1
  [[ $1 == kube-scheduler || $1 == kube-controller-manager ]] || return 0
  if [[ $(curl_api --max-time 2 "$lease" 2>/dev/null) == *"\"holderIdentity\":\"${HOSTNAME}_"* ]]; then
    curl_api --max-time 2 --request DELETE "$lease" &>/dev/null || true
  fi
}
