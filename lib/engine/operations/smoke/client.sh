#!/bin/sh
# Runs in the client pod. For each host on standard input it prints the host and its answer. Usage: client BUSYBOX PORT SECONDS
count=0
while read -r host; do
  echo "$host $("$1" timeout "$3" "$1" wget -q -Y off -O - "http://$host:$2/" 2>&1 </dev/null | "$1" head -n 1)" &
  count=$((count + 1))
  if [ $((count % 32)) = 0 ]; then wait; fi
done
wait
