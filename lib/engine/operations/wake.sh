#!/bin/bash
# What a machine that has just started needs, so as not to wait for what ran before it was stopped.
source lib/engine/cluster/calls.sh

case $ACTION in
await-api) wait_for 60 "the API server" curl_api --max-time 5 /readyz ;;
booted) date --utc --date "$(systemctl show --value --property=UserspaceTimestamp)" +%FT%TZ ;;
# It has found no API, and by now pauses for long between its tries.
restart-kubelet) systemctl try-restart kubelet.service ;;
esac
