#!/bin/bash
# Prints the metadata of those of the objects on standard input that exist. A kind that the cluster does not know has none.
template='{range .items[*]}{.apiVersion} {.kind} {.metadata}{"\n"}{end}'
{ errors=$(kubectl get --filename - --ignore-not-found --show-managed-fields --output "jsonpath=$template" 2>&1 >&3) && exit; } 3>&1
if grep --quiet --invert-match --extended-regexp 'no matches for kind|ensure CRDs are installed|^Warning|could not find the requested resource' <<<"$errors"; then
  fail "$errors"
fi
