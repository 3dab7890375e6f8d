#!/bin/bash
# Changes the files that components read and restarts those components. If one does not start, all is put back.
begin_change
source lib/engine/node/files/change.sh
source lib/engine/node/components/processes.sh
source lib/engine/node/components/kubeadm.sh

# What last worked. An interrupted run leaves it, with the restarts that it owes, to the next.
owed="$PENDING_FOLDER"/trial.

quota_of() { sed -En 's/.*--quota-backend-bytes=([1-9][0-9]*)$/\1/p' "$1"; }

roll_back() {
  local record component
  for record in "$BEFORE_TRIAL"/files/*; do
    record=${record##*/}
    put_back "${record//%//}" "$BEFORE_TRIAL"/files
  done
  if [[ -e "$BEFORE_TRIAL"/kubelet ]]; then restart_kubelet; fi
  for component in etcd kube-{apiserver,controller-manager,scheduler}; do
    if [[ -e "$BEFORE_TRIAL"/$component.yaml ]]; then restart_pod "$component" "$BEFORE_TRIAL/$component.yaml"; fi
  done
  rm -rf "$BEFORE_TRIAL" "$owed"*
  echo "$NODE was rolled back to the settings that it had. Correct the setting or delete it, and deploy again." >&2
}

# Without its data, etcd would start as an empty cluster of its own.
if $NEEDS_ETCD_DATA && [[ ! -d "$ETCD_DATA" ]]; then fail "etcd's data is gone from $ETCD_FOLDER. Replace this machine."; fi

rm -rf "$DRAFTS"
mkdir -p "$PENDING_FOLDER"
for component in "${PODS[@]}"; do
  phase=(control-plane "${component#kube-}" --config "$KUBEADM_CONFIG")
  if [[ $component == etcd ]]; then phase=(etcd local --config "$MEMBER_CONFIG"); fi
  draft_manifests "${phase[@]}"
done
# kubeadm writes it as for a first member, which would start an empty cluster of its own if it ever lost its data.
if [[ -e "$DRAFTS"/etcd.yaml ]] && ! grep --quiet -e --initial-cluster-state= "$DRAFTS"/etcd.yaml; then
  sed --in-place '/- --initial-cluster=/a\    - --initial-cluster-state=existing' "$DRAFTS"/etcd.yaml
fi

# Over its quota, etcd raises an alarm on all members that no rollback clears.
if [[ -e "$DRAFTS"/etcd.yaml && -e "$MANIFESTS"/etcd.yaml ]]; then
  quota=$(quota_of "$DRAFTS"/etcd.yaml) size=$(stat -c %s "$ETCD_DATA"/snap/db)
  if [[ $quota != "$(quota_of "$MANIFESTS"/etcd.yaml)" ]] && ((size >= ${quota:-2147483648})); then
    fail "etcd holds $size bytes, more than its new quota. Keep quota-backend-bytes above that."
  fi
fi

(umask 077 && mkdir -p "$BEFORE_TRIAL")
for path in "${PATHS[@]}" "${OBSOLETE[@]}"; do keep_copy "$path" "$BEFORE_TRIAL"/files; done
for component in "${COMPONENTS[@]}"; do touch "$owed$component"; done
trap roll_back EXIT
change_files
for component in "${COMPONENTS[@]}"; do
  manifest="$MANIFESTS"/$component.yaml draft="$DRAFTS"/$component.yaml started=$SECONDS
  if [[ $component == kubelet ]]; then
    touch "$BEFORE_TRIAL"/kubelet
    restart_kubelet
  elif [[ " ${FORCED[*]} " == *" $component "* || ! -e $manifest || $(<"$manifest") != "$(<"$draft")" ]]; then
    if [[ -e $manifest && ! -e "$BEFORE_TRIAL"/$component.yaml ]]; then write_file "$BEFORE_TRIAL/$component.yaml" 600 <"$manifest"; fi
    restart_pod "$component" "$draft"
  else
    continue
  fi
  echo "Restarted $component in $((SECONDS - started)) s."
done
trap - EXIT

left=("$owed"*)
if ((${#left[@]} == ${#COMPONENTS[@]})); then rm -rf "$BEFORE_TRIAL"; fi
forget_obsolete
rm -f "${COMPONENTS[@]/#/$owed}"
