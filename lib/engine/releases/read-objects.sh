#!/bin/bash
# Has kubectl read a manifest, and prints its objects as JSON. On standard input is its text, or an archive of its folder.

# Usage: as_json NAME FILE... NAME is what messages call standard input.
as_json() {
  local errors files=("${@:2}")
  # kubectl reads each --filename as a line of CSV.
  files=("${files[@]//\"/\"\"}")
  files=("${files[@]/%/\"}")
  { errors=$(kubectl patch --local --type merge --patch '{}' --output json "${files[@]/#/--filename=\"}" 2>&1 >&3) && return; } 3>&1
  [[ $errors == "error: no objects passed to patch" ]] || fail "${errors//STDIN/"$1"}"
}

if [[ ! $KUSTOMIZATION ]] && ((${#FILES[@]} == 0)); then
  as_json "its text" -
  exit
fi
folder=$(mktemp --directory)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
tar --extract --no-same-owner --strip-components 2
if [[ $KUSTOMIZATION ]]; then
  use_proxy
  kubectl kustomize "./$KUSTOMIZATION" | as_json "$KUSTOMIZATION" -
fi
FILES=("${FILES[@]/#/./}")
for ((first = 0; first < ${#FILES[@]}; first += 500)); do as_json STDIN "${FILES[@]:first:500}"; done
