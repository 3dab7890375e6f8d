#!/bin/bash
# Runs on each node: containerd, the kubelet's unit and the pod network. Usage: configure.sh PAUSE_IMAGE OWN_ADDRESS ADDRESS...
set -euo pipefail
pause_image=$1 own_address=$2
shift 2

echo 1 >/proc/sys/net/ipv4/ip_forward
mkdir -p /etc/containerd /etc/cni/net.d

cat >/etc/containerd/config.toml <<TOML
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$pause_image"
restrict_oom_score_adj = true
cni.bin_dir = "/opt/cni/bin"
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.SystemdCgroup = true
TOML

cat >/etc/systemd/system/containerd.service <<'UNIT'
[Service]
Type=notify
ExecStart=/usr/local/bin/containerd
Restart=always
Delegate=yes
KillMode=process
TasksMax=infinity
[Install]
WantedBy=multi-user.target
UNIT

cat >/etc/systemd/system/kubelet.service <<'UNIT'
[Unit]
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/local/bin/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
  --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=10
[Install]
WantedBy=multi-user.target
UNIT

# Fixed ranges let the pod network be there before the kubelet starts, which spares the wait for it to be noticed.
index=0
for address in "$@"; do
  range=10.244.$((index++)).0/24
  if [[ $address == "$own_address" ]]; then own_range=$range; else ip route add "$range" via "$address"; fi
done
cat >/etc/cni/net.d/10-bridge.conflist <<JSON
{
  "cniVersion": "1.0.0",
  "name": "pods",
  "plugins": [{
    "type": "bridge", "bridge": "cni0", "isDefaultGateway": true,
    "ipam": { "type": "host-local", "ranges": [[{ "subnet": "$own_range" }]] }
  }]
}
JSON

systemctl enable --quiet containerd kubelet
systemctl start containerd
