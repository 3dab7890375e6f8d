#!/usr/bin/env bash
# Runs the short tests on real clusters in containers, with no route out. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."

bash tools/prepare-clusters.sh test:cluster
node --import tsx test/release/install.ts
node --import tsx test/cluster/install.ts
node --import tsx test/cluster/users-path/install.ts
exec bash tools/isolated.sh node_modules/.bin/jest "$@" --verbose --selectProjects cluster
