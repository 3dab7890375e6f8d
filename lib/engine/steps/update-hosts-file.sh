#!/bin/bash
# Replaces the cluster's lines in /etc/hosts, and leaves all others. Written in place, since it may be a mount.
begin_change
others=$(grep --invert-match -- "$MARK\$" /etc/hosts || true)
printf '%s\n' "$others" "${LINES_TO_ADD[@]}" >/etc/hosts
