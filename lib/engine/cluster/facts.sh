#!/bin/bash
# Prints each of these lists of the API on one line.
source lib/engine/cluster/calls.sh
call_api --max-time 15 "${API_PATHS[@]}" | sed 's/^/list /'
