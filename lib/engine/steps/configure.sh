#!/bin/bash
# Writes and deletes files, then has each unit run with what it should read.
begin_change

# Noted before the files change, so that an interrupted run still owes the restart.
pending=/var/lib/kubeup/pending
mkdir -p $pending
for name in "${STALE_UNITS[@]}" "${STALE_READERS[@]}"; do touch "$pending/$name"; done

for name in $(printf '%s\n' "${OBSOLETE[@]}" | own_units); do
  systemctl disable --quiet --now "$name"
  systemctl reset-failed "$name" 2>/dev/null || true
  rm -f "$pending/$name"
done
rm -f "${OBSOLETE[@]}"
# A registry's folder, even an empty one, hides from containerd the settings for all registries.
for path in "${OBSOLETE[@]}"; do
  if [[ $path == */hosts.toml ]]; then rmdir --ignore-fail-on-non-empty "${path%/*}"; fi
done
printf '%s\n' "${MANAGED[@]}" | write_file /var/lib/kubeup/files
for index in "${!PATHS[@]}"; do
  base64 --decode <<<"${CONTENTS[index]}" | write_file "${PATHS[index]}" "${MODES[index]}"
done

systemctl enable --quiet --no-reload "${UNITS[@]}"
systemctl daemon-reload
for unit in "${UNITS[@]}"; do
  action=start
  if [[ -e $pending/$unit ]]; then action=reload-or-restart; fi
  systemctl "$action" "$unit" || fail "$(journalctl --unit "$unit" --lines 12 --no-pager --output cat)"$'\n'"$unit did not start."
  rm -f "$pending/$unit"
done
