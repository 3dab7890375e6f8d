#!/bin/bash
begin_change
deadline=$((SECONDS + RETRY_SECONDS))
until output=$(gluster --mode=script "${ARGUMENTS[@]}" 2>&1); do
  ((SECONDS < deadline)) || fail "gluster ${ARGUMENTS[*]:0:3}: $output"
  sleep 1
done
echo "$output"
