#!/bin/bash
begin_change
image() { kubectl --namespace kube-system get daemonset kube-proxy --output 'jsonpath={.spec.template..image}'; }

if $EXISTS; then before=$(image); fi
kubeadm init phase addon kube-proxy --config "$CONFIG"
if [[ $PATCH ]]; then kubectl --namespace kube-system patch daemonset kube-proxy --patch "$PATCH"; fi
if ! $EXISTS; then exit; fi

# A new image restarts the pods by itself. New settings do not.
if [[ $(image) == "$before" ]]; then kubectl --namespace kube-system rollout restart daemonset/kube-proxy; fi
if $AWAIT; then kubectl --namespace kube-system rollout status daemonset/kube-proxy --timeout=800s; fi
