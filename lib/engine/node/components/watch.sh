#!/bin/bash
source lib/engine/node/components/processes.sh

# Usage: end_tree PID
end_tree() {
  local child children
  children=$(cat /proc/"$1"/task/*/children </dev/null 2>/dev/null) || true
  kill "$1" 2>/dev/null || true
  for child in $children; do end_tree "$child"; done
}

# A component with settings of the user's must be seen to work. The others are validated later.
await_watched() {
  local component
  for component in "${WATCHED[@]}"; do wait_for 600 "$component" is_healthy "$component"; done
}

# Usage: watched COMMAND... kubeadm would wait minutes for a component in WATCHED that keeps crashing.
watched() {
  if [[ ! ${WATCHED[*]:-} ]]; then
    "$@"
    return
  fi
  local started=$SECONDS since pid component log words=""
  local -A starts=()
  since=$(date +%s.%N)
  "$@" &
  pid=$!
  while kill -0 $pid 2>/dev/null; do
    for component in "${WATCHED[@]}"; do
      if [[ $component == kubelet ]]; then
        if [[ $(kubelet_state SubState) == auto-restart ]] && (($(kubelet_state NRestarts) > 1)); then words=$(kubelet_words "$since"); fi
      else
        for log in $(pod_logs "$component" "$since"); do starts[$log]=$component; done
        if (($(printf '%s\n' "${starts[@]}" | grep -cx "$component") > 2)); then words=$(pod_words "$component" "$since"); fi
      fi
      # On a slow machine a component may give up on another, and do better the next time.
      if [[ $words && ! $words =~ deadline\ exceeded|leaderelection ]]; then
        end_tree $pid
        fail "$component did not start. It said:"$'\n'"$words"
      fi
    done
    pause_after "$started"
  done
  wait $pid
}
