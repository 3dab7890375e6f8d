#!/bin/bash
# Notes that a restart is no longer owed.
rm -f "/var/lib/kubeup/pending/$PENDING"
