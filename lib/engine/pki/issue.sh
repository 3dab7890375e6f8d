#!/bin/bash
kubeadm kubeconfig user --config "$KUBEADM_CONFIG" --client-name="$CLIENT" "${ORGANIZATIONS[@]/#/--org=}" --validity-period "$VALIDITY"
