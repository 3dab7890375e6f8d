#!/bin/bash
# Starts the kubelet of a new minor, which makes the static pods anew. By itself it would start them beside the old
# ones, let them crash on their ports, and then kill the old ones all at once.
begin_change
source lib/engine/node/runtime/containers.sh
source lib/engine/cluster/calls.sh

# Another master's would wait 15 s for it to lapse.
give_up_lease() {
  if [[ $(curl_api --max-time 2 "$LEASES/$1") == *"\"holderIdentity\":\"${HOSTNAME}_"* ]]; then
    curl_api --max-time 2 --request DELETE "$LEASES/$1" >/dev/null || true
  fi
}

systemctl stop kubelet.service
trap 'systemctl start kubelet.service && rm -f "$PENDING_FOLDER"/kubelet.service' EXIT
for pod in "${PODS[@]}"; do
  (stop_static_pod "$pod-$NODE" TERM) || stop_static_pod "$pod-$NODE" KILL
  if [[ $pod == kube-scheduler || $pod == kube-controller-manager ]]; then give_up_lease "$pod"; fi
done
