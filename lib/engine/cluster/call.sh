#!/bin/bash
# Reads these paths of the API, or applies an object to one.
source lib/engine/cluster/calls.sh
if [[ -v BODY ]]; then
  call_api --max-time "$TIMEOUT" --request PATCH --header Content-Type:application/apply-patch+yaml --data-binary @- "${API_PATHS[@]}" >/dev/null
else
  call_api --max-time "$TIMEOUT" "${API_PATHS[@]}"
fi
