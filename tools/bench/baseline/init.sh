#!/bin/bash
# Runs on the first master. Usage: init.sh ADDRESS KUBERNETES_VERSION ETCD_VERSION COREDNS_VERSION [CERTIFICATE_KEY]
set -euo pipefail
# Given where more masters follow. This one then stands in for their load balancer, which would only add a hop.
key=${5:-}

# kubeadm's defaults, but for the bundle's image tags and what a container cannot do.
config=/root/kubeadm.yaml
cat >$config <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: { advertiseAddress: "$1" }
nodeRegistration: { ignorePreflightErrors: [SystemVerification] }
certificateKey: "$key"
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v$2
${key:+controlPlaneEndpoint: $1:6443}
networking: { podSubnet: 10.244.0.0/16 }
etcd: { local: { imageTag: "$3" } }
dns: { imageTag: v$4 }
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: nftables
conntrack: { maxPerCore: 0 }
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: { nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0% }
YAML

# The bundle's CoreDNS rejects the Corefile's `disable` lines. Dropping them first spares it a crash and a back-off.
kubeadm init --config $config --skip-phases=addon/coredns --skip-token-print ${key:+--upload-certs} </dev/null
kubeadm init phase addon coredns --config $config --print-manifest </dev/null | sed '/^ *disable /d' |
  kubectl --kubeconfig=/etc/kubernetes/admin.conf create --filename=-
