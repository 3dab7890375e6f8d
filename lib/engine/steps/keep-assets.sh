#!/bin/bash
# Keeps a copy of each asset of the deployed spec, as a tar archive named by its digest.
umask 077
case $ACTION in
put) mkdir -p "$FOLDER" && write_file "$FOLDER/$DIGEST" 600 ;;
drop) for old in "${DIGESTS[@]}"; do rm -f "$FOLDER/$old"; done ;;
esac
