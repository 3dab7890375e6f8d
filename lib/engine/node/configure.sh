#!/bin/bash
# Writes and deletes files, then has each unit run with what it should read.
begin_change
source lib/engine/node/files/change.sh
source lib/engine/node/files/units.sh

# Noted before the files change, so that an interrupted run still owes the restart.
mkdir -p "$PENDING_FOLDER"
for name in "${STALE_UNITS[@]}" "${STALE_READERS[@]}"; do : >"$PENDING_FOLDER/$name"; done

for name in $(printf '%s\n' "${OBSOLETE[@]}" | own_units); do
  systemctl disable --quiet --now "$name"
  systemctl reset-failed "$name" 2>/dev/null || true
  rm -f "$PENDING_FOLDER/$name"
done
change_files
# A registry's folder, even an empty one, hides from containerd the settings for all registries.
for path in "${OBSOLETE[@]}"; do
  if [[ $path == */hosts.toml && -d ${path%/*} ]]; then rmdir --ignore-fail-on-non-empty "${path%/*}"; fi
done
forget_obsolete

if $TOUCHES_UNITS; then
  if ((${#UNITS[@]} > 0)); then systemctl enable --quiet --no-reload "${UNITS[@]}"; fi
  systemctl daemon-reload
fi
for unit in "${UNITS[@]}"; do
  action=start
  if [[ -e "$PENDING_FOLDER"/$unit ]]; then action=reload-or-restart; fi
  systemctl "$action" "$unit" || fail "$(journalctl --unit "$unit" --lines 12 --no-pager --output cat)"$'\n'"$unit did not start."
  rm -f "$PENDING_FOLDER/$unit"
done
