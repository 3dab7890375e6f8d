#!/bin/bash
# Functions that give back the space of one etcd member. They call it through `ask PATH JSON`, which the caller defines.

# Usage: status_of FIELD. etcd leaves a zero out.
status_of() {
  local answer
  answer=$(ask maintenance/status '{}') || fail "$answer"
  if [[ $answer =~ \"$1\":\ *\"([0-9]+)\" ]]; then echo "${BASH_REMATCH[1]}"; else echo 0; fi
}

# Drops the history of all members. What is current stays.
compact() {
  local answer
  answer=$(ETCD_SECONDS=600 ask kv/compaction "{\"revision\": $(status_of revision), \"physical\": true}" 2>&1) ||
    [[ $answer == *"has been compacted"* ]] || fail "$answer"
}

# The member answers nothing meanwhile.
defragment() { ETCD_SECONDS=600 ask maintenance/defragment '{}' >/dev/null; }

# Prints the id of each member that has raised the alarm, whether or not it still is one.
full_members() {
  ask maintenance/alarm '{"action": "GET"}' | tr -d ' ' | { grep --only-matching '"memberID":"[0-9]*","alarm":"NOSPACE"' || true; } | cut -d'"' -f4
}

disarm() { ask maintenance/alarm "{\"action\": \"DEACTIVATE\", \"memberID\": \"$1\", \"alarm\": \"NOSPACE\"}" >/dev/null; }
