#!/bin/bash
# Prints each ADDRESS:PORT that does not accept a connection, and each neighbour that lies behind a router.
for target in "${TARGETS[@]}"; do
  { can_connect 5 "${target%:*}" "${target#*:}" 2>/dev/null || echo "closed $target"; } &
done
for neighbour in "${NEIGHBOURS[@]}"; do
  if [[ $(ip -4 route get "$neighbour" 2>&1) == *" via "* ]]; then echo "routed $neighbour"; fi
done
wait
