#!/usr/bin/env bash
# Runs a seeded sequence of edits, verbs and faults on a real cluster, with no route out. See --help.
set -euo pipefail
cd "$(dirname "$0")/.."

bash tools/prepare-clusters.sh test:soak
exec bash tools/isolated.sh node --import tsx test/soak/main.ts "$@"
