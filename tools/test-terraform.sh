#!/usr/bin/env bash
# Runs the tests that apply stacks on the mock provider with real Terraform. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."

bash tools/ensure-packages.sh
KUBEUP_OFFLINE=1 node bin/kubeup.js setup --provider mock
exec bash tools/isolated.sh node_modules/.bin/jest "$@" --selectProjects terraform
