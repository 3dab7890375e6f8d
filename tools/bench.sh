#!/usr/bin/env bash
# Times kubeup against the documented kubeadm steps, on local containers. Usage: bench.sh [--rounds N] [--no-cluster]
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ " $* " == *" --no-cluster "* ]]; then
  bash tools/ensure-packages.sh
  exec node --import tsx tools/bench/main.ts "$@"
fi

if ((EUID != 0)); then
  echo "The benchmark starts real clusters in a network namespace, so it needs root." >&2
  exit 8
fi

export KUBEUP_OFFLINE=1 KUBERNETES_VERSION=1.34.3
bash tools/ensure-packages.sh
node bin/kubeup.js setup --provider local --kubernetes-version "$KUBERNETES_VERSION"
exec bash tools/isolated.sh node --import tsx tools/bench/main.ts "$@"
