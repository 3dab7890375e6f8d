#!/usr/bin/env bash
# Deploys or destroys an example stack, from a bare clone. Usage: example.sh deploy|destroy [stack]
set -euo pipefail
cd "$(dirname "$0")/.."

verb=${1:-}
stack=${2:-local}
if [[ $verb != deploy && $verb != destroy ]]; then
  echo "Usage: $0 deploy|destroy [stack]" >&2
  exit 3
fi

bash tools/ensure-packages.sh
export PATH=$PWD/node_modules/.bin:$PATH
export CHECKPOINT_DISABLE=1 DISABLE_VERSION_CHECK=1
# Unless it believes it is in CI, cdktf redraws its status line into a pipe too.
if [[ ! -t 1 ]]; then export CI=true; fi
kubeup() { node bin/kubeup.js "$@"; }

# `cdktf synth` wants Terraform, which the set-up may have yet to install, so the app runs by itself here.
bash -c "$(node --print 'require("./cdktf.json").app')"
clusters=$(node --print '
  const stacks = require("./dist/cli/synthesized.js").synthesizedStacks();
  const outlines = stacks.find(({ name }) => name === process.argv[1])?.outlines ?? [];
  outlines.map(({ name, provider }) => name + " " + provider.name).join("\n");
' "$stack")
if [[ -z $clusters ]]; then
  echo "No example stack is named \"$stack\". See stacks/main.ts." >&2
  exit 3
fi
read -r cluster provider <<<"$clusters"

kubeup setup --provider "$provider"
exports=$(kubeup setup --print-env)
eval "$exports"

flags=(--skip-synth)
if ! grep -qv ' local$' <<<"$clusters"; then flags+=(--auto-approve); fi
cdktf "$verb" "$stack" "${flags[@]}"
if [[ $verb == destroy ]]; then exit 0; fi

echo
kubeup status --stack "$stack"
cat <<HINT

To use the cluster:
  export KUBECONFIG=.kubeup/$cluster/kubeconfig
  kubectl get pods --all-namespaces

To destroy it: npm stop${2:+ -- $2}
HINT
