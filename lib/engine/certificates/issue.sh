#!/bin/bash
kubeadm kubeconfig user --config "$CONFIG" --client-name="$CLIENT" "${ORGANIZATIONS[@]/#/--org=}" --validity-period "${VALID_SECONDS}s"
