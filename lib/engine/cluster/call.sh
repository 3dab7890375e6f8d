#!/bin/bash
# Reads these paths of the API, or sends an object to one.
source lib/engine/cluster/calls.sh
case $METHOD in
GET) call_api --max-time "$TIMEOUT" "${API_PATHS[@]}"; exit ;;
PATCH) format=apply-patch+yaml ;;
PUT) format=json ;;
esac
call_api --max-time "$TIMEOUT" --request "$METHOD" --header "Content-Type: application/$format" --data-binary @- "${API_PATHS[@]}" >/dev/null
