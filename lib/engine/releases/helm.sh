#!/bin/bash
# Installs, upgrades or removes one release. A chart of the user's own, or a bundle's, is on standard input, in a tar archive.
begin_change

work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
export HELM_CACHE_HOME=$work/cache HELM_CONFIG_HOME=$work/config HELM_DATA_HOME=$work/data
cd "$work" || exit
echo "$VALUES" >values.json
echo "${CA-}" >ca.crt
if [[ ${LOGINS-} ]]; then write_file "$HELM_CONFIG_HOME/registry/config.json" 600 <<<"$LOGINS"; fi
if $HAS_ARCHIVE; then mkdir chart && tar --extract --no-same-owner --directory chart; fi

# A master that died during an upgrade leaves a mark that makes Helm refuse every later one.
kubectl delete secrets --namespace "$NAMESPACE" --ignore-not-found \
  --selector "owner=helm,name=$RELEASE,status in (pending-install,pending-upgrade)" >/dev/null
use_proxy
helm "${ARGUMENTS[@]}" --namespace "$NAMESPACE"
