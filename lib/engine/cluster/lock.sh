#!/bin/bash
# Holds this node's share of the cluster's lock, or says who does.
exec 8>>/run/kubeup.lock
if ! flock --nonblock 8; then
  echo "held $(cat /run/kubeup.lock)"
  exit
fi
echo "$HOLDER" >/run/kubeup.lock
echo acquired
while read -r -t 60; do :; done
