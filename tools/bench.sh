#!/usr/bin/env bash
# Measures each speed target as a ratio. Usage: bench.sh [--rounds N] [--only GROUP...]
set -euo pipefail
cd "$(dirname "$0")/.."

export KUBEUP_OFFLINE=1

provider=mock
if [[ $* != *--only* || $* =~ master|upgrade|tenfold|spread ]]; then provider=local; fi
if [[ $provider == local ]] && ((EUID != 0)); then
  echo "The benchmark starts real clusters in a network namespace, so it needs root." >&2
  exit 8
fi

bash tools/ensure-packages.sh
for version in 1.33.4 1.34.3; do node bin/kubeup.js setup --provider $provider --kubernetes-version $version; done
exec bash tools/isolated.sh node --import tsx tools/bench/main.ts "$@"
