#!/bin/bash
kubeadm init phase addon kube-proxy --config "$CONFIG" --print-manifest
