#!/bin/bash
# Deletes all that a claim left in a volume.
begin_change
find "$FOLDER" -mindepth 1 -delete
chown 0:0 "$FOLDER"
chmod 00777 "$FOLDER"
