#!/usr/bin/env bash
# Runs the test that starts a real cluster in Vagrant VMs on libvirt, with no route out. Arguments go to jest.
set -euo pipefail
cd "$(dirname "$0")/.."

if ((EUID != 0)); then
  echo "This test starts libvirt in namespaces of its own. Run: sudo npm run test:vm" >&2
  exit 8
fi

bash tools/ensure-packages.sh
export KUBEUP_OFFLINE=1 VAGRANT_DEFAULT_PROVIDER=libvirt PATH=$PATH:/usr/sbin:/sbin
node bin/kubeup.js setup --provider local
node bin/kubeup.js setup --provider vagrant --kubernetes-version 1.34.3
node --import tsx test/vm/box.ts
exec bash tools/isolated.sh bash tools/with-libvirt.sh node_modules/.bin/jest "$@" --verbose --selectProjects vm
