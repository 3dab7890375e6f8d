#!/bin/bash
kubeadm init phase addon coredns --config "$CONFIG" --print-manifest
