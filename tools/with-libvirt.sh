#!/usr/bin/env bash
# Runs a command beside a libvirt and a Vagrant home of its own, which leave nothing behind. Start it through
# isolated.sh, as root. Usage: with-libvirt.sh command [args]
set -euo pipefail

if (($$ != 1)); then
  LIBVIRT_SCRATCH=$(mktemp -d)
  export LIBVIRT_SCRATCH
  trap 'rm -rf "$LIBVIRT_SCRATCH"' EXIT
  # When the first process of a pid namespace ends, the kernel ends the daemons and the VMs in it.
  unshare --mount --pid --mount-proc --kill-child bash "$0" "$@"
  exit
fi

for folder in /run /etc/libvirt /var/{lib,log,cache}/libvirt; do
  mkdir -p "$LIBVIRT_SCRATCH$folder"
  mount --bind "$LIBVIRT_SCRATCH$folder" "$folder"
done
mkdir /var/lib/libvirt/images
cat >/etc/libvirt/qemu.conf <<'CONFIG'
user = "root"
group = "root"
security_driver = "none"
remember_owner = 0
cgroup_controllers = []
namespaces = []
CONFIG
echo 'auth_unix_rw = "none"' >/etc/libvirt/libvirtd.conf
virtlogd --daemon
libvirtd --daemon

export VAGRANT_HOME=$LIBVIRT_SCRATCH/vagrant
"$@"
