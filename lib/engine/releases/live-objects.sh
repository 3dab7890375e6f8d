#!/bin/bash
# Lists those of the objects on standard input that exist. A kind that the cluster does not know has none.
columns=V:.apiVersion,K:.kind,S:.metadata.namespace,N:.metadata.name
{ errors=$(kubectl get --filename - --ignore-not-found --no-headers --output "custom-columns=$columns" 2>&1 >&3) && exit; } 3>&1
if grep --quiet --invert-match --extended-regexp 'no matches for kind|ensure CRDs are installed|^Warning' <<<"$errors"; then fail "$errors"; fi
