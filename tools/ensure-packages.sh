#!/usr/bin/env bash
# Takes a bare clone to installed packages and a fresh build. Other scripts run it or source it.
(
  set -euo pipefail
  cd "$(dirname "${BASH_SOURCE[0]}")/.."

  version=$(node --version 2>/dev/null || echo none)
  if ! [[ $version =~ ^v([0-9]+)\.([0-9]+) ]] || ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] < 20009)); then
    echo "cdktf-kubeup needs Node.js 20.9 or later and found $version. Install it from https://nodejs.org/en/download" >&2
    exit 1
  fi

  # npm writes this file last, so an interrupted install leaves none.
  installed=node_modules/.package-lock.json
  if [[ ! -f $installed || package-lock.json -nt $installed ]]; then
    echo "Installing the packages with npm ci." >&2
    npm ci --include=dev >&2
  fi
  bash tools/build.sh
)
