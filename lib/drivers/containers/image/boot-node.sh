#!/bin/bash
# Makes a container look enough like a machine for systemd and a kubelet, then starts systemd.
set -euo pipefail

mount --make-rshared /
mount -o remount,bind,ro /sys

# The kubelet insists on these values, and they belong to the whole host. It gets copies that already hold them.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  copy=$(mktemp /run/sysctl.XXXXXX)
  echo "${setting#*=}" >"$copy"
  if [[ -e /proc/sys/${setting%=*} ]]; then mount --bind "$copy" "/proc/sys/${setting%=*}"; fi
done

if [[ ! -s /etc/machine-id ]]; then
  # Links to the programs and images of a prepared volume.
  seed=/usr/lib/kubeup/prepared/seed.tar
  if [[ -e $seed ]]; then tar --extract --file $seed --directory /; fi
  tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
fi
if [[ ! -f /etc/ssh/ssh_host_ed25519_key ]]; then ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key; fi
install -d -m 700 /root/.ssh
if [[ ! -s /root/.ssh/authorized_keys ]]; then echo "$AUTHORIZED_KEY" >/root/.ssh/authorized_keys; fi

# Docker's resolver listens on the container's loopback, where pods cannot reach it.
if grep -q '^nameserver 127\.0\.0\.11' /etc/resolv.conf; then
  address=$(ip -4 -brief address show dev eth0 | awk '{ sub("/.*", "", $3); print $3 }')
  dnsmasq --no-resolv --no-hosts --server=127.0.0.11 --listen-address="$address" --bind-interfaces
  mkdir -p /run/kubeup
  sed "s/127\.0\.0\.11/$address/" /etc/resolv.conf >/run/kubeup/pod-resolv.conf
fi

if [[ $(stat -f -c %T /sys/fs/cgroup) == cgroup2fs ]]; then exec /lib/systemd/systemd; fi
exec /lib/systemd/systemd SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1 systemd.unified_cgroup_hierarchy=0
