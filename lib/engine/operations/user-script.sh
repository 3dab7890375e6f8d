#!/bin/bash
# Runs the user's script, which arrives in base64, and prints its output and then its exit code.
script=$(mktemp /run/kubeup-script.XXXXXX)
trap 'rm -f "$script"' EXIT
base64 --decode >"$script"

code=0
timeout --kill-after=10 "$LIMIT" "${INTERPRETER[@]}" "$script" "${ARGUMENTS[@]}" </dev/null 2>&1 || code=$?
printf '\n%s' "$code"
