#!/usr/bin/env bash
# Compiles lib/ into dist/. npx runs this before every `kubeup`, so it returns at once when nothing changed.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -f dist/.built && -z $(find lib tsconfig*.json -newer dist/.built -print -quit) ]]; then exit 0; fi
rm -rf dist
node_modules/.bin/tsc --project tsconfig.build.json
touch dist/.built
