#!/bin/bash
# On a machine that has just started, keeps back what needs the API until that is there. Each would otherwise fail on
# it, and pause for longer and longer between its tries.
begin_change
source lib/engine/node/runtime/containers.sh
source lib/engine/cluster/calls.sh

# These two take a second to find that the cluster has their objects.
checks='exclude=poststarthook/rbac/bootstrap-roles&exclude=poststarthook/scheduling/bootstrap-system-priority-classes'
is_api_ready() { curl --silent --fail --insecure --noproxy '*' --max-time 1 --output /dev/null "$API/readyz?$checks"; }
# Until then the kubelet is still starting them.
have_started() { [[ $(ctr -n k8s.io tasks list | grep -c RUNNING) -ge $((2 * STATIC_PODS)) ]]; }
# Its successor would wait 15 s for a holder that ended with its machine.
end_old_lease() {
  local booted
  booted=$(date --utc --date "$(systemctl show --value --property=UserspaceTimestamp)" +%FT%T)
  if [[ $(curl_api --max-time 5 "$1") =~ \"renewTime\":\"([^\"]+) && ${BASH_REMATCH[1]} < $booted ]]; then
    curl_api --max-time 5 --request DELETE "$1" >/dev/null || true
  fi
}

if ((STATIC_PODS > 0)); then (wait_for 30 "the static pods" have_started) || exit 0; fi
# A kubelet that has the API is starting pods, which a stop would cut short.
if ! is_api_ready; then
  systemctl stop kubelet.service
  trap 'systemctl start kubelet.service' EXIT
  for pod in "${ELECTED[@]}"; do stop_static_pod "$pod-$NODE" KILL; done
  # Meanwhile nothing would start a static pod that gives up.
  (wait_for 15 "the API" is_api_ready) || exit 0
fi
for pod in "${ELECTED[@]}"; do end_old_lease "$LEASES/$pod"; done
