#!/usr/bin/env bash
# kubeadm's documented upgrade. All nodes first get the new programs and images at once.
# shellcheck source=tools/bench/baseline/steps.sh
source "$(dirname "$0")/steps.sh"

kubectl_on_first() { on "$first" kubectl --kubeconfig=/etc/kubernetes/admin.conf --namespace=kube-system "$@"; }
# The first master is the cluster's endpoint, and is away while it restarts.
persistently() {
  local deadline=$((SECONDS + 300))
  until "$@"; do ((SECONDS < deadline)) && sleep 0.2 || return; done
}

stage_program() { on "$1" "cat >/usr/local/bin/$2.new && chmod 755 /usr/local/bin/$2.new" <"$BUNDLE/$2"; }
switch_program() { on "$1" mv "/usr/local/bin/$2.new" "/usr/local/bin/$2"; }

stage() {
  local programs=(kubeadm kubelet)
  if is_master "$1"; then programs+=(kubectl); fi
  on "$1" true
  in_parallel "stage_program $1" "${programs[@]}"
  switch_program "$1" kubeadm
  load_images "$1"
}

upgrade_kubelet() {
  local name=node-${1##*.}
  persistently kubectl_on_first drain "$name" --ignore-daemonsets
  switch_program "$1" kubelet
  if is_master "$1"; then switch_program "$1" kubectl; fi
  on "$1" "systemctl daemon-reload && systemctl restart kubelet"
  persistently kubectl_on_first wait "node/$name" "--for=jsonpath={.status.nodeInfo.kubeletVersion}=v$KUBERNETES_VERSION"
  # Or the next master would go while this one's etcd restarts.
  if is_master "$1"; then persistently has_new_pods "$name"; fi
  persistently kubectl_on_first uncordon "$name"
}

# By its kubelet's own list, since the API's may still be of the old ones.
has_new_pods() {
  local ready
  ready=$(kubectl_on_first get --raw "/api/v1/nodes/$1/proxy/pods" | grep -o '"type":"Ready",[^}]*"status":"[A-Za-z]*"') || return
  [[ $ready != *False* ]] && (($(wc -l <<<"$ready") >= 5))
}

in_parallel stage "${addresses[@]}"
# The bundle's CoreDNS stays as it is. kubeadm's preflight would wait in vain for the bundle's pause program to end.
skipped=--skip-phases=preflight,addon/coredns
on "$first" kubeadm upgrade apply "v$KUBERNETES_VERSION" --yes $skipped
for address in "${addresses[@]:1:MASTER_COUNT-1}"; do on "$address" kubeadm upgrade node $skipped; done
for address in "${addresses[@]}"; do
  is_master "$address" || on "$address" kubeadm upgrade node $skipped
  upgrade_kubelet "$address"
done
kubectl_on_first rollout status daemonset/kube-proxy --timeout=300s
