#!/bin/bash
# Prints nothing for a volume that is not mounted, or is down.
timeout 20 df --block-size=1 --output=used "$FOLDER" 2>/dev/null || true
