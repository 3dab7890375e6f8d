#!/bin/bash
begin_change
write_file /etc/kubeup/claim.json <<<"$CLAIM"
