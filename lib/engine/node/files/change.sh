#!/bin/bash
# Functions that write and delete a node's managed files.

# Usage: keep_copy PATH FOLDER. Does nothing if FOLDER already has a record of PATH.
keep_copy() {
  local record=$2/${1//\//%}
  if [[ -d $record ]]; then return; fi
  if [[ -d $1 ]]; then fail "$1 is a folder. Give the file another path."; fi
  rm -rf "$2/.new"
  (umask 077 && mkdir -p "$2/.new")
  if [[ -e $1 || -L $1 ]]; then cp --archive "$1" "$2/.new/file" && sync "$2/.new"; fi
  mv "$2/.new" "$record"
}

# Usage: put_back PATH FOLDER. Deletes PATH if FOLDER has no copy of it.
put_back() {
  local copy=$2/${1//\//%}/file draft=${1%/*}/.${1##*/}.kubeup
  rm -f "$draft"
  if [[ ! -e $copy && ! -L $copy ]]; then
    rm -f "$1"
    return
  fi
  mkdir -p "${1%/*}/"
  cp --archive "$copy" "$draft"
  # A file that could not be replaced in the first place, such as a mount point, is still the original.
  mv -fT "$draft" "$1" || { cmp --quiet "$draft" "$1" && rm "$draft"; }
}

# Usage: give_back PATH. Ends the engine's hold on a file, and leaves alone one that it no longer holds.
give_back() {
  if [[ -d "$USER_FILES"/${1//\//%} ]] || grep -qsxF -- "$1" "$FILE_LIST"; then put_back "$1" "$USER_FILES"; fi
}

# A file is on the list from before it is written until `forget_obsolete`, so that an interrupted run loses none.
change_files() {
  local path index
  for path in "${USER_PATHS[@]}"; do keep_copy "$path" "$USER_FILES"; done
  for path in "${OBSOLETE[@]}"; do give_back "$path"; done
  if ((${#PATHS[@]} == 0)); then return; fi
  { cat "$FILE_LIST" 2>/dev/null || true; printf '%s\n' "${PATHS[@]}"; } | sort --unique | write_file "$FILE_LIST"
  # As `write_file` would, with one process for all files wherever that can be.
  local drafts=() folders=() mode chosen
  for path in "${PATHS[@]}"; do drafts+=("${path%/*}/.${path##*/}.kubeup") folders+=("${path%/*}/"); done
  mkdir -p "${folders[@]}"
  (
    umask 077
    for index in "${!PATHS[@]}"; do base64 --decode <<<"${CONTENTS[index]}" >"${drafts[index]}"; done
  )
  for index in "${!PATHS[@]}"; do
    if [[ ${OWNERS[index]} ]] && ! chown "${OWNERS[index]}" "${drafts[index]}"; then
      rm -f "${drafts[@]}"
      fail "${PATHS[index]} cannot belong to ${OWNERS[index]}. Give a user and a group that this machine has, or their numbers."
    fi
  done
  for mode in $(printf '%s\n' "${MODES[@]}" | sort --unique); do
    chosen=()
    for index in "${!PATHS[@]}"; do if [[ ${MODES[index]} == "$mode" ]]; then chosen+=("${drafts[index]}"); fi; done
    chmod "$mode" "${chosen[@]}"
  done
  sync --data "${drafts[@]}"
  for index in "${!PATHS[@]}"; do mv -fT "${drafts[index]}" "${PATHS[index]}"; done
}

forget_obsolete() {
  local path listed
  if ((${#OBSOLETE[@]} == 0)); then return; fi
  mapfile -t listed <"$FILE_LIST"
  for path in "${listed[@]}"; do
    if [[ -e $path && " ${OBSOLETE[*]} " != *" $path "* ]]; then echo "$path"; fi
  done | write_file "$FILE_LIST"
  # shellcheck disable=SC2115 # The path is put in before this runs.
  for path in "${OBSOLETE[@]}"; do rm -rf "$USER_FILES"/"${path//\//%}"; done
}
