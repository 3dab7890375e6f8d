#!/bin/bash
# Prints each folder here that holds a cluster's keys, with the CA that no two clusters share.
for pki in "$PKI" "$BACKUPS_FOLDER"/replaced-*/pki; do
  if [[ -e $pki/front-proxy-ca.key ]]; then echo "$pki $(base64 --wrap=0 "$pki/front-proxy-ca.crt")"; fi
done
